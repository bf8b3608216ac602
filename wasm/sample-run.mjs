// One small `check` on the .wasm that is named, for the build to see which functions that takes.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const wasm = process.argv[2];
const glue = readFileSync(wasm.replace(/_bg\.wasm$/, ".js"));
const { check, initSync } = await import(`data:text/javascript;base64,${glue.toString("base64")}`);
initSync({ module: readFileSync(wasm) });

function tree(folder) {
  const paths = readdirSync(folder, { recursive: true }).filter((path) => path.endsWith(".py"));
  return { name: "sample", paths: paths.join("\0"), read: (path) => readFileSync(join(folder, path)) };
}

check({ before: tree("examples/change/before"), after: tree("examples/change/after") }, {}, { format: "text" });
