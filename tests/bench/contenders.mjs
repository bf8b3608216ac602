// The things that can be timed. A contender is `{name, run}`, and `run()` gives `{seconds, bytes?}`.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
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

/** From posting a request to a new worker of the page until the report is back: loading and compilation included. */
export async function worker(site, call, input, { prints }) {
  const playground = await site.open("citations");
  await playground.headline();
  const request = await playground.page.evaluateHandle((json) => ({ json }), JSON.stringify({ call, input }));
  const run = async () => {
    const { seconds, output } = await request.evaluate(async ({ json }) => {
      const started = performance.now();
      const worker = new Worker("analyser.js", { type: "module" });
      worker.postMessage(json);
      const reply = await new Promise((resolve, reject) => {
        worker.onmessage = ({ data }) => resolve(data);
        worker.onerror = reject;
      });
      const seconds = (performance.now() - started) / 1000;
      worker.terminate();
      return { seconds, output: reply.report ?? JSON.stringify(reply) };
    });
    assert.ok(prints.test(output), `the page's worker replied ${output.slice(0, 2000)}`);
    return { seconds };
  };
  return { name: "page's worker", run };
}

/**
 * From a key press in a pane until the verdict on the new text is in the document, and the part of that which the
 * worker took. The `keys` take turns: `[key, headline]`.
 */
export async function typing(playground, pane, keys) {
  const times = await playground.editor(pane).evaluateHandle((editor) => {
    const times = {};
    const verdict = document.querySelector("[aria-label=Verdict]");
    editor.addEventListener("keydown", (event) => Object.assign(times, { pressed: event.timeStamp, shown: 0 }), true);
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message) {
      times.posted = performance.now();
      this.onmessage = ({ timeStamp }) => Object.assign(times, { answered: timeStamp });
      post.call(this, message);
    };
    new MutationObserver(() => {
      if (verdict.ariaBusy === "false") times.shown = performance.now();
    }).observe(verdict, { attributeFilter: ["aria-busy"] });
    return times;
  });
  let turn = 0;
  let last;
  const run = async () => {
    const [key, headline] = keys[turn++ % keys.length];
    await playground.page.keyboard.press(key);
    // Asking the page at once would add to what is being timed.
    await sleep(300);
    await playground.page.waitForFunction((times) => times.shown > 0, times);
    assert.equal(await playground.headline(), headline);
    last = await times.jsonValue();
    return { seconds: (last.shown - last.pressed) / 1000 };
  };
  return [
    { name: "page", run },
    { name: "of which the worker", run: () => ({ seconds: (last.answered - last.posted) / 1000 }) },
  ];
}

/** From choosing a zip in a new page until its audit is shown, and the longest that the page was held up meanwhile. */
export function opening(site, zip, { prints }) {
  let longest;
  const run = async () => {
    const playground = await site.open("impact");
    await playground.headline();
    const tasks = await playground.page.evaluateHandle(() => {
      const tasks = { longest: 0 };
      let last = performance.now();
      setInterval(() => {
        tasks.longest = Math.max(tasks.longest, performance.now() - last);
        last = performance.now();
      }, 4);
      document.addEventListener("click", () => Object.assign(tasks, { started: performance.now(), longest: 0 }));
      const verdict = document.querySelector("[aria-label=Verdict]");
      new MutationObserver(() => Object.assign(tasks, { shown: performance.now() })).observe(verdict, {
        attributeFilter: ["aria-busy"],
      });
      return tasks;
    });
    await playground.open(zip);
    await playground.headline();
    assert.match(await playground.verdict.innerText(), prints);
    const measured = await tasks.jsonValue();
    await playground.page.context().close();
    longest = measured.longest;
    return { seconds: (measured.shown - measured.started) / 1000 };
  };
  return [
    { name: "page", run },
    { name: "its longest pause", run: () => ({ seconds: longest / 1000 }) },
  ];
}
