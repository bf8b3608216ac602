import { readFileSync } from "node:fs";
import { join } from "node:path";

/** Every Node bundle is CommonJS and sits in `dist/`. */
export function compileModule(): WebAssembly.Module {
  return new WebAssembly.Module(readFileSync(join(__dirname, "wasm", "greenproof_bg.wasm")));
}
