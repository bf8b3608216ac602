// The real entailment model, through the command, the Node library and Chromium.
// It is downloaded once into the developer's cache; every other request goes to a server on loopback.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { createReadStream, existsSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, join } from "node:path";
import { after, before, test } from "node:test";
import { promisify } from "node:util";
import { chromium } from "playwright-core";
import { cite, loadEntailment } from "../dist/index.js";
import { chromiumPath } from "./support/chromium.mjs";
import { cache } from "./support/corpus.mjs";
import { CLI, ENV, Project, ROOT } from "./support/project.mjs";

const MODEL = "models-1/cross-encoder/nli-deberta-v3-xsmall/a150876415327c80daeff35ca6f68f5ed8cf5c24";
const FILES = ["config.json", "tokenizer.json", "model.safetensors"];

/** From PyTorch and transformers on the same files. The long pair reaches the logarithmic positions. */
const ORACLE = [
  ["The scheduler sends jobs to the broker.", "The broker gets jobs.", 0.99021],
  ["Linux is not affected.", "Linux is affected.", 0.00039],
  ["Café  menus were fixed in 2.4.1.", "Version 2.4.1 probably changed some menus.", 0.26965],
  [
    "The cache was cleared and the worker restarted after an hour. ".repeat(20),
    "A worker was started again, slowly.",
    0.03457,
  ],
];

const records = [{ id: "1", text: "Version 2.1 cut the memory use of the importer in half." }];
const answer =
  "The importer's memory footprint was halved in 2.1 [1]. Version 2.2 cut the memory use of the importer [1].";
const outcome = (report) => report.verdicts.map(({ supported, entailment }) => [supported, entailment !== null]);
const WITH_MODEL = [
  [true, true],
  [false, false],
];

const folder = join(cache, MODEL);
const requests = [];
let model;
let server;
let hub;

before(async () => {
  process.env.GREENPROOF_CACHE_DIR = cache;
  model = await loadEntailment();
  server = createServer(({ url }, response) => {
    requests.push(url);
    if (url === "/")
      return response.setHeader("content-type", "text/html").end("<!doctype html><link rel=icon href=data:,>");
    if (url.startsWith("/tampered/")) return response.end("x".repeat(statSync(join(folder, basename(url))).size));
    const file = url.startsWith("/dist/") ? join(ROOT, url) : join(folder, basename(url));
    if (url.startsWith("/empty/") || !existsSync(file)) return response.writeHead(404).end();
    const type = url.endsWith(".js") ? "text/javascript" : "application/octet-stream";
    createReadStream(file).pipe(
      response.writeHead(200, { "content-type": type, "content-length": statSync(file).size }),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  hub = `http://127.0.0.1:${server.address().port}`;
});

after(() => server?.close().closeAllConnections());

const downloads = () =>
  requests
    .splice(0)
    .filter((url) => url.includes("/resolve/"))
    .map((url) => basename(url));

/** Not `Project.run`, which would hold the thread that the server answers on. */
async function run(args, env) {
  const project = Project.of({ "answer.md": answer, "records.json": JSON.stringify(records) });
  const command = [CLI, "cite", "answer.md", "--records", "records.json", "--format", "json", ...args];
  const options = { cwd: project.root, env: { ...ENV, HF_ENDPOINT: hub, ...env } };
  return promisify(execFile)(process.execPath, command, options).catch((failed) => failed);
}

test("the probabilities are PyTorch's", () => {
  for (const [premise, hypothesis, expected] of ORACLE) {
    assert.ok(Math.abs(model.probability(premise, hypothesis) - expected) < 1e-4, hypothesis);
  }
  assert.equal(model.probability("word ".repeat(600), "It is long."), undefined);
});

test("the model restores a paraphrase, and is not asked about a wrong version", () => {
  assert.deepEqual(cite({ answer, records }).answer, "The supplied records do not support an answer.");
  assert.deepEqual(outcome(cite({ answer, records, entail: model })), WITH_MODEL);
  assert.throws(() => cite({ answer, records, entail: true }), { kind: "usage" });
});

test("the command downloads once, and again only what is damaged", async () => {
  const env = { GREENPROOF_CACHE_DIR: Project.of().root };
  const first = await run(["--entail"], env);
  assert.deepEqual([first.code, outcome(JSON.parse(first.stdout)), downloads()], [1, WITH_MODEL, FILES]);
  assert.match(first.stderr, /Downloading model\.safetensors/);

  writeFileSync(join(env.GREENPROOF_CACHE_DIR, MODEL, "config.json"), "{}");
  const second = await run(["--entail"], env);
  assert.deepEqual([second.stdout, downloads()], [first.stdout, ["config.json"]]);
});

test("a folder needs no hub, and no model is loaded unless asked for", async () => {
  assert.deepEqual(outcome(JSON.parse((await run(["--entail-model", folder])).stdout)), WITH_MODEL);
  assert.equal(JSON.parse((await run([])).stdout).refused, true);
  assert.deepEqual(requests, []);
});

test("a download or a folder that is not the model is refused by name", async () => {
  const env = { GREENPROOF_CACHE_DIR: Project.of().root };
  const damaged = Project.of({ "tokenizer.json": "{}", "model.safetensors": "cut short" });
  const refusal = async (args, more) => {
    const { code, stdout, stderr } = await run(args, { ...env, ...more });
    assert.deepEqual([code, stdout], [2, ""]);
    return stderr;
  };
  assert.match(
    await refusal(["--entail"], { HF_ENDPOINT: `${hub}/empty` }),
    /cannot download .*config\.json: status 404/,
  );
  assert.match(await refusal(["--entail"], { HF_ENDPOINT: `${hub}/tampered` }), /wrong checksum/);
  assert.deepEqual(readdirSync(env.GREENPROOF_CACHE_DIR), []);
  assert.match(await refusal(["--entail-model", damaged.root]), /cannot read .*config\.json/);
  damaged.write({ "config.json": '{"id2label": {"0": "positive"}}' });
  assert.match(await refusal(["--entail-model", damaged.root]), /not that of a DeBERTa-v3 NLI model/);
  requests.length = 0;
});

async function inWorker({ hub, request, pair }) {
  const { cite, init, loadEntailment } = await import(`${hub}/dist/browser.js`);
  await init();
  const isLazy = performance.getEntriesByType("resource").every(({ name }) => !name.includes("model"));
  let progress = null;
  const entail = await loadEntailment({ hub, onProgress: (step) => (progress = step) });
  return { isLazy, progress, report: cite({ ...request, entail }), probability: entail.probability(...pair) };
}

test("Chromium runs the same model, and keeps it between visits", async (t) => {
  // A profile on disk: a private window does not keep a file of this size.
  const options = { executablePath: chromiumPath(), args: ["--disable-gpu", "--disable-quic"] };
  const browser = await chromium.launchPersistentContext(Project.of().root, options);
  t.after(() => browser.close());
  const page = await browser.newPage();
  const visit = async () => {
    await page.goto(`${hub}/`);
    const job = { hub, request: { answer, records }, pair: ORACLE[2].slice(0, 2) };
    const source = `(${inWorker})(${JSON.stringify(job)}).then(postMessage, (error) => postMessage(String(error)))`;
    const result = await page.evaluate((source) => {
      const worker = new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })), {
        type: "module",
      });
      return new Promise((resolve) => worker.addEventListener("message", ({ data }) => resolve(data)));
    }, source);
    assert.equal(typeof result, "object", result);
    return result;
  };
  const first = await visit();
  const size = statSync(join(folder, "model.safetensors")).size;
  assert.deepEqual([first.isLazy, outcome(first.report), downloads()], [true, WITH_MODEL, FILES]);
  assert.deepEqual(first.progress, { file: "model.safetensors", loaded: size, total: size });
  assert.ok(Math.abs(first.probability - ORACLE[2][2]) < 1e-4);
  assert.deepEqual([(await visit()).report, downloads()], [first.report, []]);
});
