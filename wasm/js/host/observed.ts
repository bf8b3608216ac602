// Runs a command in place, with the worker loaded into each Python process that it starts.

import { spawn } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { GreenproofError } from "../error.js";
import { describe, type Folder } from "./disk.js";
import { copyWorker } from "./worker.js";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const STDERR = 2;

export interface Observed {
  /** A line for the shell, or a program and its arguments. */
  command: string | string[];
  /** A folder to put first on PATH. */
  programs?: string | undefined;
  setup: string;
  seconds: number;
  /** Called every `seconds` with what each process has counted so far. */
  meanwhile(records: string[]): void;
}

/** `failure` is an exit code other than 0. To interrupt a command is not a failure. */
export async function observe(folder: Folder, options: Observed): Promise<{ records: string[]; failure?: number }> {
  const scratch = mkdtempSync(join(tmpdir(), "greenproof-"));
  const records = (): string[] =>
    readdirSync(scratch).flatMap((name) => (name.endsWith(".counts") ? readFileSync(join(scratch, name), "utf8") : []));
  const timer = setInterval(() => options.meanwhile(records()), options.seconds * 1000);
  try {
    copyWorker(scratch, options.setup);
    const before = (first: string | undefined, rest: string | undefined) =>
      [first, rest].filter(Boolean).join(delimiter);
    const { PATH, PYTHONPATH } = process.env;
    const env = { ...process.env, PATH: before(options.programs, PATH), PYTHONPATH: before(scratch, PYTHONPATH) };
    const failure = await run(options.command, folder.root, env);
    return { records: records(), ...(failure ? { failure } : {}) };
  } finally {
    clearInterval(timer);
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}

function run(command: Observed["command"], cwd: string, env: NodeJS.ProcessEnv): Promise<number> {
  const [program = "", ...args] = [command].flat();
  // In a group of its own, so that a signal reaches all of it, and only once. Standard output is for the report.
  const options = { cwd, env, shell: typeof command === "string", detached: process.platform !== "win32" };
  const child = spawn(program, args, { ...options, stdio: ["inherit", STDERR, STDERR] });
  let interrupts = 0;
  const forward = (given: NodeJS.Signals): void => {
    const signal = interrupts++ === 0 ? given : "SIGKILL";
    try {
      process.kill(-Number(child.pid), signal);
    } catch {
      child.kill(signal);
    }
  };
  for (const signal of SIGNALS) process.on(signal, forward);
  return new Promise<number>((resolve, reject) => {
    child.on("error", (cause) => reject(new GreenproofError("usage", `cannot run ${program}: ${describe(cause)}`)));
    child.on("close", (code, signal) =>
      resolve(interrupts ? 0 : signal ? 128 + constants.signals[signal] : (code ?? 0)),
    );
  }).finally(() => {
    for (const signal of SIGNALS) process.off(signal, forward);
  });
}
