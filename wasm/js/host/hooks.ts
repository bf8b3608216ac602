// A repository's hooks folder. What goes into it is decided in the core.

import { isUtf8 } from "node:buffer";
import { accessSync, constants, existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import type { HostHookFile, HostHooks } from "#wasm";
import { replaceFile } from "./atomic.js";
import { type Folder, pathWithin } from "./disk.js";
import type { Git } from "./git.js";
import { attempt } from "./save.js";

/** A larger hook is a program, not a script. */
const MAX_SCRIPT_BYTES = 1 << 20;

export function hooksOf(folder: Folder, git: Git): HostHooks {
  const ask = (...args: string[]): string =>
    git
      .bytes(["rev-parse", ...args])
      .toString()
      .replace(/\n$/, "");
  const gitFolder = ask("--path-format=absolute", "--git-common-dir");
  const [scope, configured] = hooksPath(git);
  // Not git's own answer, which the repository's `core.worktree` decides.
  const top = resolve(folder.root, git.prefix.replaceAll(/[^/]+/g, ".."));
  const hooks = configured === undefined ? resolve(gitFolder, "hooks") : resolve(top, configured);
  const shown = (path: string): string => relative(folder.root, path).replaceAll(sep, "/");
  return {
    site: {
      folder: shown(hooks),
      isShared: (scope === "global" || scope === "system") && isAbsolute(configured ?? ""),
      isOutside: [top, gitFolder].every((own) => pathWithin(realPlace(own), realPlace(hooks)) === undefined),
      gitFolder: shown(gitFolder),
      project: git.prefix,
      node: process.execPath,
      program: join(__dirname, "cli.cjs"),
    },
    inspect: (path) => attempt("read", path, () => inspect(resolve(folder.root, path))),
    install: (path, text, keepAs) =>
      attempt("write", path, () => install(resolve(folder.root, path), text, keepAs && resolve(folder.root, keepAs))),
  };
}

/** The scope and value of `core.hooksPath`, apart from the one with which we keep git from running hooks. */
function hooksPath(git: Git): [scope?: string | undefined, path?: string | undefined] {
  const fields = git.fields(["config", "-z", "--show-scope", "--type=path", "--get-all", "core.hooksPath"]);
  for (let at = fields.length - 2; at >= 0; at -= 2) {
    if (fields[at] !== "command") return [fields[at], fields[at + 1]];
  }
  return [];
}

/** Where the nearest part of the path that exists really is. */
function realPlace(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : realPlace(dirname(path));
}

function inspect(file: string): HostHookFile | undefined {
  const own = lstatSync(file, { throwIfNoEntry: false });
  if (!own) return undefined;
  const target = statSync(file, { throwIfNoEntry: false });
  const bytes = target?.isFile() && target.size <= MAX_SCRIPT_BYTES ? readFileSync(file) : undefined;
  return {
    text: bytes && isUtf8(bytes) ? bytes.toString() : undefined,
    isFolder: target?.isDirectory() ?? false,
    isLink: own.isSymbolicLink(),
    isExecutable: isExecutable(file),
  };
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

function install(file: string, text: string, keepAs: string | undefined): void {
  mkdirSync(dirname(file), { recursive: true });
  const replaced = keepAs ? undefined : statSync(file, { throwIfNoEntry: false });
  replaceFile(file, text, { mode: replaced?.mode, isExecutable: true, keepAs });
}
