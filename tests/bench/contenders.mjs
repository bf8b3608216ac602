// The things that can be timed. A contender is `{name, run}`, and `run()` gives `{seconds, bytes?}`.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { tool } from "../support/corpus.mjs";
import { CLI, ENV, Project } from "../support/project.mjs";

const beside = (name) => fileURLToPath(new URL(name, import.meta.url));

/** A whole process, from start to exit. It must end with one of `codes` and print something matching `prints`. */
export function program(name, command, { cwd, codes = [0], prints }) {
  const log = Project.of().path("output");
  const run = () => {
    const measured = execFileSync(tool("python"), [beside("measure.py"), log, ...command], { cwd, env: ENV });
    const { code, seconds, bytes } = JSON.parse(measured);
    const output = readFileSync(log, "utf8");
    assert.ok(codes.includes(code) && prints.test(output), `${name} exited with ${code}:\n${output.slice(-2000)}`);
    return { seconds, bytes };
  };
  return { name, run };
}

export function cli(args, options) {
  return program("greenproof", [process.execPath, CLI, ...args, "--format", "json"], options);
}

/** A whole process that reads the request from a file and makes one call of the npm package. */
export function library(call, request, options) {
  const file = Project.of({ "request.json": JSON.stringify(request) }).path("request.json");
  return program("Node API", [process.execPath, beside("call.mjs"), call, file], options);
}

/** From posting a request to a new worker of the page until the report is back: download and compilation included. */
export async function worker(site, call, input, { prints }) {
  const playground = await site.open("citations");
  await playground.headline();
  const request = await playground.page.evaluateHandle((json) => JSON.parse(json), JSON.stringify({ call, input }));
  const run = async () => {
    const { seconds, output } = await request.evaluate(async (request) => {
      const started = performance.now();
      const worker = new Worker("worker.js", { type: "module" });
      worker.postMessage(request);
      const reply = await new Promise((resolve, reject) => {
        worker.onmessage = ({ data }) => resolve(data);
        worker.onerror = reject;
      });
      const seconds = (performance.now() - started) / 1000;
      worker.terminate();
      return { seconds, output: JSON.stringify(reply) };
    });
    assert.ok(prints.test(output), `the page's worker replied ${output.slice(0, 2000)}`);
    return { seconds };
  };
  return { name: "page's worker", run };
}

/** From an edit in the page until its verdict is in the document. The `edits` take turns: `[text, headline]`. */
export function typing(playground, pane, edits) {
  let turn = 0;
  const run = async () => {
    const [text, headline] = edits[turn++ % edits.length];
    await playground.editor(pane).evaluate(async (textarea, text) => {
      textarea.value = text;
      await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
    }, text);
    const seconds = await playground.editor(pane).evaluate(async (textarea) => {
      const verdict = document.querySelector("[aria-label=Verdict]");
      const started = performance.now();
      await new Promise((resolve) => {
        new MutationObserver(() => verdict.ariaBusy === "false" && resolve()).observe(verdict, { attributes: true });
        textarea.dispatchEvent(new InputEvent("input", { bubbles: true }));
      });
      return (performance.now() - started) / 1000;
    });
    assert.equal(await playground.headline(), headline);
    return { seconds };
  };
  return { name: "page", run };
}
