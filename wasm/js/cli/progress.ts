// A line on the terminal while long work goes on. The analysis holds the thread, so its reads drive the line.

import type { HostTree } from "#wasm";
import { isTerminal, STDERR, visible } from "./terminal.js";

const FIRST_DELAY_MS = 500;
const INTERVAL_MS = 100;
const CLEAR_LINE = "\r\x1b[K";

let reads = 0;
let due = Date.now() + FIRST_DELAY_MS;
let isShown = false;

export function withProgress(tree: HostTree): HostTree {
  if (process.env.TERM === "dumb" || !isTerminal(STDERR)) return tree;
  return {
    ...tree,
    read(path: string): Uint8Array {
      reads++;
      if (Date.now() >= due) show(`Reading file ${reads}: ${visible(path)}`);
      return tree.read(path);
    },
  };
}

export function showProgress(line: string): void {
  if (Date.now() >= due && process.env.TERM !== "dumb" && isTerminal(STDERR)) show(line);
}

export function clearProgress(): void {
  if (isShown) process.stderr.write(CLEAR_LINE);
  isShown = false;
}

function show(line: string): void {
  process.stderr.write(CLEAR_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
  isShown = true;
  due = Date.now() + INTERVAL_MS;
}
