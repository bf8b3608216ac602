// The entry for browsers, workers and bundlers.

import { useModule } from "./engine.js";
import { GreenproofError } from "./error.js";
import { loadFromWeb } from "./model/browser.js";
import type { EntailmentModel, EntailmentOptions } from "./model/entailment.js";

export * from "./library.js";

export type ModuleSource = string | URL | BufferSource | WebAssembly.Module;

let loading: Promise<void> | undefined;

/** Loads the `.wasm` once: from beside this file, or from `source`. The other functions need it to have finished. */
export function init(source?: ModuleSource): Promise<void> {
  loading ??= compile(source ?? new URL("./wasm/greenproof_bg.wasm", import.meta.url)).then(
    (module) => useModule(() => module),
    (cause) => {
      loading = undefined;
      throw new GreenproofError("input", `cannot load Greenproof's WebAssembly: ${cause}`, { cause });
    },
  );
  return loading;
}

/** The model for `cite`'s `entail`. Its own `.wasm` is loaded from beside this file, or from `source`. */
export async function loadEntailment(options: EntailmentOptions = {}, source?: ModuleSource): Promise<EntailmentModel> {
  const module = await compile(source ?? new URL("./wasm/model_bg.wasm", import.meta.url)).catch((cause) => {
    throw new GreenproofError("input", `cannot load the model's WebAssembly: ${cause}`, { cause });
  });
  return loadFromWeb(module, options);
}

async function compile(source: ModuleSource): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  if (typeof source !== "string" && !(source instanceof URL)) return WebAssembly.compile(source as BufferSource);
  const response = await fetch(source);
  if (!response.ok) throw new Error(`${source} answered with status ${response.status}`);
  // Streaming is faster, but needs a content type that not every static server sends.
  const streams = response.headers.get("content-type") === "application/wasm";
  return streams ? WebAssembly.compileStreaming(response) : WebAssembly.compile(await response.arrayBuffer());
}
