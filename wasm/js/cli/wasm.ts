// V8's defaults suit a long-lived page. The library leaves them alone, because the process is not its own.

import { setFlagsFromString } from "node:v8";
import { compileModule } from "../host/module.js";

/** The newest V8 that is known to have these flags. An unknown flag would print a complaint. */
const LAST_KNOWN_V8 = 13;

const FLAGS = [
  // Validate a function when it is first called, not the whole module up front.
  "--wasm-lazy-validation",
  // Node waits for the optimiser before it exits, so a short run must not wake it.
  "--wasm-tiering-budget=100000000",
];

export function compileForOneRun(): WebAssembly.Module {
  if (Number.parseInt(process.versions.v8, 10) <= LAST_KNOWN_V8) setFlagsFromString(FLAGS.join(" "));
  return compileModule();
}
