// The Python worker in a sandbox: one line of JSON in, one line out.

import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { GreenproofError } from "../error.js";
import type { Python } from "./python.js";
import type { Sandbox } from "./sandbox.js";

/** Every Node bundle sits in `dist/`, beside the worker's folder. */
export function copyWorker(folder: string, setup: string): void {
  cpSync(join(__dirname, "worker"), folder, { recursive: true });
  writeFileSync(join(folder, "setup.json"), setup);
}

export type Ask = (job: string) => Promise<string>;

export function startWorker(sandbox: Sandbox, python: Python, setup: string): Ask {
  copyWorker(sandbox.exchange, setup);
  const { child, finished } = sandbox.start([python.executable, sandbox.exchange]);
  const replies = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return async (job) => {
    child.stdin.write(`${job}\n`);
    const { done, value } = await replies.next();
    if (!done) return value;
    const { status, output } = await finished;
    const ending = status === null ? "was killed" : `ended with exit code ${status}`;
    throw new GreenproofError("input", `the Python worker ${ending} (it needs Python 3.8 or later)\n${output}`.trim());
  };
}

/** Asks for jobs until there are no more, each time with the reply to the last. */
export async function converse(ask: Ask, next: (reply?: string) => string | undefined): Promise<void> {
  for (let job = next(); job !== undefined; ) job = next(await ask(job));
}
