// The interpreter that runs the user's tests, and the places that it loads code from.

import { spawnSync } from "node:child_process";
import { readlinkSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { GreenproofError } from "../error.js";
import { describe, type Folder, pathWithin } from "./disk.js";

export interface Python {
  executable: string;
  /** Where `pip install --user` puts things. Python works it out from the home folder, which a sandbox replaces. */
  userBase: string;
  /** What it must be able to read. The project's own sources are not among them. */
  places: string[];
}

const QUESTION = `import site, sys
print(sys.executable, site.getuserbase(), sys.prefix, sys.base_prefix, *sys.path, sep="\\0", end="")`;

const MAX_LINK_HOPS = 16;

/** `given` is a path or a name on PATH. */
export function findPython(given: string | undefined, folder: Folder): Python {
  const name = given ?? (process.platform === "win32" ? "python" : "python3");
  const env = { ...process.env, PYTHONIOENCODING: "utf-8" };
  const { error, status, stdout, stderr } = spawnSync(name, ["-c", QUESTION], { env, encoding: "utf8" });
  const [executable = "", userBase = "", prefix = "", basePrefix, ...paths] = stdout?.split("\0") ?? [];
  if (status !== 0 || basePrefix === undefined) {
    const cause = error ? describe(error) : stderr.trim() || "it does not answer as Python 3 does";
    throw new GreenproofError("usage", `cannot run ${name}: ${cause}. Name the tests' interpreter with --python`);
  }
  const holdsPrivateFiles = (place: string): boolean =>
    [homedir(), userBase, folder.root].some((inner) => pathWithin(place, inner) !== undefined);
  const installation = [prefix, basePrefix].flatMap((place) =>
    holdsPrivateFiles(place) ? ["bin", "lib", "lib64", "pyvenv.cfg"].map((part) => join(place, part)) : [place],
  );
  const imported = paths.filter(
    (place) => place !== "" && !holdsPrivateFiles(place) && pathWithin(folder.root, place) === undefined,
  );
  return { executable, userBase, places: [...installation, ...imported, ...linksFrom(executable)] };
}

/** A virtual environment's interpreter is a link, perhaps by way of others, to the real one. */
function linksFrom(start: string): string[] {
  const hops = [start];
  try {
    for (let at = start; hops.length < MAX_LINK_HOPS; hops.push(at)) at = resolve(dirname(at), readlinkSync(at));
  } catch {
    // Not a link: the chain has ended.
  }
  return hops;
}
