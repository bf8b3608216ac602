// Files that the user names on the command line.

import { closeSync, openSync, readSync } from "node:fs";
import type { HostFile } from "#wasm";
import { GreenproofError } from "../error.js";
import { attempt, checkSize } from "../host/disk.js";
import { isTerminal, whenReady } from "./terminal.js";

const STDIN = 0;

let isStdinTaken = false;

/** `-` is standard input. */
export function readInput(given: string): HostFile {
  if (given !== "-") return { name: given, bytes: attempt(given, () => readFile(given)) };
  if (isStdinTaken) throw new GreenproofError("usage", "only one input can be `-`; give the other as a file");
  if (isTerminal(STDIN)) process.stderr.write("Reading standard input; end it with Ctrl-D.\n");
  isStdinTaken = true;
  return { name: "<stdin>", bytes: attempt("standard input", () => readToEnd("standard input", STDIN)) };
}

function readFile(path: string): Buffer {
  const descriptor = openSync(path, "r");
  try {
    return readToEnd(path, descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** In pieces, because a pipe has no size to hold against the limit. */
function readToEnd(name: string, descriptor: number): Buffer {
  const pieces: Buffer[] = [];
  const buffer = Buffer.allocUnsafe(1 << 16);
  for (let total = 0; ; ) {
    const length = whenReady(() => readSync(descriptor, buffer));
    if (length === 0) return Buffer.concat(pieces);
    total += length;
    checkSize(name, total);
    pieces.push(Buffer.from(buffer.subarray(0, length)));
  }
}
