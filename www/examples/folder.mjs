// The repository's `examples` folder, which the command line's examples use too.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("../../examples", import.meta.url));

export function file(path) {
  return readFileSync(join(ROOT, path), "utf8").replaceAll("\r\n", "\n");
}

export function folder(name, under = "") {
  const paths = readdirSync(join(ROOT, name), { recursive: true }).map((path) => path.replaceAll(sep, "/"));
  const wanted = (path) =>
    /\.(py|md)$/.test(path) && path.startsWith(under) && statSync(join(ROOT, name, path)).isFile();
  return Object.fromEntries(paths.filter(wanted).map((path) => [path, file(`${name}/${path}`)]));
}
