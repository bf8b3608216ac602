// V8's defaults suit a long-lived page. The library leaves them alone, because the process is not its own.

import { setFlagsFromString } from "node:v8";
import { useModule } from "../engine.js";
import { compileModule } from "../host/module.js";

/** Each with the newest V8 that is known to have it. An unknown flag would print a complaint. */
type Flags = [flags: string, lastKnown: number][];

const FOR_ONE_RUN: Flags = [
  // Validate a function when it is first called, not the whole module up front.
  ["--wasm-lazy-validation", 14],
  // Node waits for the optimiser before it exits, so a short run must not wake it.
  ["--wasm-tiering-budget=100000000", 14],
];

/** The build marks the functions that `check` runs, in a format that later versions have dropped. */
const FOLLOW_HINTS: Flags = [["--experimental-wasm-compilation-hints --no-wasm-lazy-compilation", 13]];

export function compileForOneRun(): void {
  compileWith(FOR_ONE_RUN);
}

export function compileForOneCheck(): void {
  compileWith([...FOR_ONE_RUN, ...FOLLOW_HINTS]);
}

/** A process that stays gains from V8's optimiser. */
export function compileForManyRuns(): void {
  useModule(() => compileModule());
}

function compileWith(flags: Flags): void {
  useModule(() => {
    const known = flags.filter(([, lastKnown]) => Number.parseInt(process.versions.v8, 10) <= lastKnown);
    if (known.length > 0) setFlagsFromString(known.map(([flag]) => flag).join(" "));
    return compileModule();
  });
}
