// The WebAssembly is compiled on another thread while this one lists files and waits for git.

import { type Bindings, call, useModule } from "../engine.js";
import { readModule } from "../host/module.js";

let compiling: Promise<void> | undefined;

export function startCompiling(): Promise<void> {
  compiling ??= WebAssembly.compile(readModule()).then((module) => useModule(() => module));
  return compiling;
}

export async function withWasm<T>(work: (wasm: Bindings) => T): Promise<T> {
  await startCompiling();
  return call(work);
}
