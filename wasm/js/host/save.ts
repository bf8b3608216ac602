// Writing to the file system: each file at once or not at all, and never outside the project.

import { existsSync, lstatSync, mkdirSync, realpathSync, rmdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { HostDisk } from "#wasm";
import { GreenproofError } from "../error.js";
import { replaceFile } from "./atomic.js";
import { describe, Folder, pathWithin } from "./disk.js";

const LOCK_WAIT_MS = 1000;

interface Disk extends HostDisk {
  save(path: string, text: string | Uint8Array, isNew: boolean): void;
}

export function diskOf(folder: Folder): Disk {
  return {
    save: (path, text, isNew) => writing(path, () => save(folder, path, text, isNew)),
    remove: (path) => attempt("delete", path, () => rmSync(join(confined(folder, dirname(path)), basename(path)))),
  };
}

/** A file that the user named for output. It may be a link, a pipe or a device. */
export function saveNamed(path: string, text: string): void {
  writing(path, () => {
    const found = statSync(path, { throwIfNoEntry: false });
    if (found && !found.isFile()) return writeFileSync(path, text);
    const file = found ? realpathSync.native(path) : path;
    save(new Folder(dirname(file)), basename(file), text, !found);
  });
}

/** Saves what was made from the file's earlier bytes, unless another run has changed them since. */
export function saveOver(folder: Folder, path: string, text: string, earlier: Uint8Array | undefined): void {
  writing(path, () =>
    inTurn(join(folder.root, `.${path}.lock`), () => {
      const now = existsSync(join(folder.root, path)) ? folder.read(path) : undefined;
      const isSame = now && earlier ? now.equals(earlier) : now === earlier;
      if (!isSame) throw new Error("it changed while this command ran; run it again");
      save(folder, path, text, !now);
    }),
  );
}

/** One of our own files, at a path that is known to be safe. */
export function saveAtOnce(file: string, content: string | Uint8Array): void {
  writing(file, () => replaceFile(file, content));
}

/** A turn takes an instant, so a lock that outlasts the wait was left by a run that was killed. */
function inTurn(lock: string, work: () => void): void {
  for (let waited = 0; mkdirSync(lock, { recursive: true }) === undefined && waited < LOCK_WAIT_MS; waited += 10) {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
  }
  try {
    work();
  } finally {
    if (existsSync(lock)) rmdirSync(lock);
  }
}

function save(folder: Folder, path: string, text: string | Uint8Array, isNew: boolean): void {
  if (isNew && lstatSync(join(folder.root, path), { throwIfNoEntry: false })) {
    throw new Error(
      "something of that name is there; run again if another run has just written it, or else move it away",
    );
  }
  const file = isNew ? join(madeFolder(folder, dirname(path)), basename(path)) : confined(folder, path);
  replaceFile(file, text, { mode: isNew ? undefined : statSync(file).mode });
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

export function writing<T>(path: string, operation: () => T): T {
  return attempt("write", path, operation);
}

export function attempt<T>(verb: string, path: string, operation: () => T): T {
  try {
    return operation();
  } catch (cause) {
    throw new GreenproofError("input", `cannot ${verb} ${path}: ${describe(cause)}`, { cause });
  }
}
