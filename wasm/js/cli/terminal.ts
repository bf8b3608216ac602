// The standard streams. Node's stream objects take milliseconds to load, so pipes and files go without them.

import { fstatSync, writeSync } from "node:fs";
import { isatty } from "node:tty";
import { GreenproofError } from "../error.js";
import { describe } from "../host/disk.js";

export const STDOUT = 1;
export const STDERR = 2;

export function isTerminal(descriptor: number): boolean {
  return fstatSync(descriptor).isCharacterDevice() && isatty(descriptor);
}

export function usesColor(descriptor: number): boolean {
  const { FORCE_COLOR, NO_COLOR, TERM } = process.env;
  if (FORCE_COLOR) return FORCE_COLOR !== "0" && FORCE_COLOR !== "false";
  return !NO_COLOR && TERM !== "dumb" && isTerminal(descriptor);
}

/** Returns once all is written, or the reader has gone, as `head` does. */
export function print(bytes: Uint8Array): void {
  // A Windows console needs Node's conversion from UTF-8.
  if (isTerminal(STDOUT)) return void process.stdout.write(bytes);
  try {
    for (let written = 0; written < bytes.length; ) written += whenReady(() => writeSync(STDOUT, bytes, written));
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === "EPIPE") return;
    throw new GreenproofError("input", `cannot write the report: ${describe(cause)}`, { cause });
  }
}

export function printError(message: string): void {
  const label = usesColor(STDERR) ? "\x1b[1;91merror\x1b[0m" : "error";
  process.stderr.write(`${label}: ${message.split("\n").map(visible).join("\n       ")}\n`);
}

/** File names and refs can hold control characters. */
export function visible(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, (character) => (character === "\t" ? " " : "\ufffd"));
}

/** The parent process may have left a pipe in non-blocking mode. */
export function whenReady<T>(operation: () => T): T {
  for (;;) {
    try {
      return operation();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}
