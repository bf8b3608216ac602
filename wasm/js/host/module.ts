import { readFileSync } from "node:fs";
import { join } from "node:path";

/** Every Node bundle is CommonJS and sits in `dist/`. */
export function compileModule(name = "greenproof"): WebAssembly.Module {
  return new WebAssembly.Module(readFileSync(join(__dirname, "wasm", `${name}_bg.wasm`)));
}
