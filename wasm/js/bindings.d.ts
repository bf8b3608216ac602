/** Made by `wasm/bundle.mjs` from wasm-bindgen's output, which holds one instance for good. */
declare module "greenproof:bindings" {
  /** A fresh copy of the bindings, not yet initialised. */
  export function createBindings(): typeof import("#wasm");
}

/** The same for the module of models. */
declare module "greenproof:model" {
  export function createBindings(): typeof import("#model");
}
