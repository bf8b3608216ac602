// Writing to the file system: each file at once or not at all, and never outside the project.

import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import type { HostDisk } from "#wasm";
import { describe, type Folder, pathWithin } from "./disk.js";

export function diskOf(folder: Folder): HostDisk {
  return {
    save: (path, text, isNew) => attempt("write", path, () => save(folder, path, text, isNew)),
    remove: (path) => attempt("delete", path, () => rmSync(join(confined(folder, dirname(path)), basename(path)))),
  };
}

function save(folder: Folder, path: string, text: string, isNew: boolean): void {
  if (isNew && lstatSync(join(folder.root, path), { throwIfNoEntry: false })) {
    throw new Error("something of that name is there, and git ignores it or it is not a file; move it away");
  }
  const file = isNew ? join(madeFolder(folder, dirname(path)), basename(path)) : confined(folder, path);
  const draft = join(dirname(file), `.${basename(file)}.${process.pid}.tmp`);
  try {
    writeFileSync(draft, text, { flag: "wx" });
    if (!isNew) chmodSync(draft, statSync(file).mode);
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}

function madeFolder(folder: Folder, path: string): string {
  if (!existsSync(join(folder.root, path))) mkdirSync(join(madeFolder(folder, dirname(path)), basename(path)));
  return confined(folder, path);
}

function confined(folder: Folder, path: string): string {
  const real = realpathSync.native(join(folder.root, path));
  if (pathWithin(folder.root, real) === undefined) throw new Error("a symbolic link leads outside the project");
  return real;
}

export function attempt<T>(verb: string, path: string, operation: () => T): T {
  try {
    return operation();
  } catch (cause) {
    throw new Error(`cannot ${verb} ${path}: ${describe(cause)}`, { cause });
  }
}
