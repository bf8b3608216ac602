import { readFileSync } from "node:fs";
import { join } from "node:path";

/** Every Node bundle is CommonJS and sits in `dist/`. */
export function readModule(): Buffer<ArrayBuffer> {
  return readFileSync(join(__dirname, "wasm", "greenproof_bg.wasm"));
}
