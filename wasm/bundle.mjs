// Bundles the package's TypeScript and wasm-bindgen's output into dist/.
import { build } from "esbuild";

await build({ entryPoints: ["dist/wasm/greenproof.js"], outfile: "dist/browser.js", bundle: true, format: "esm" });
