/** wasm-bindgen's module for `playground/`, which `www/bundle.mjs` resolves. */
declare module "greenproof:app" {
  export default function init(options: { module_or_path: string }): Promise<unknown>;
  export function start(examples: string, saved: string): void;
}
