// A project's memory on disk: where it is, reading it in pieces, and replacing it at once.

import {
  closeSync,
  constants,
  existsSync,
  fstatSync,
  lstatSync,
  mkdirSync,
  openSync,
  readSync,
  statSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { GreenproofError } from "../error.js";
import type { MemoryFile } from "../memory/library.js";
import { attempt } from "./disk.js";
import { saveAtOnce, writing } from "./save.js";

/** The most that a summoning can write, with room for embeddings. */
const MAX_BYTES = 2 ** 31;

export interface OpenMemory extends MemoryFile {
  close(): void;
}

export function memoryPath(project: string): string {
  return join(project, ".greenproof", "memory", "project.gpmemory");
}

/** The memory of a project's folder, or an exported file. It stays as it was opened, even if `summon` runs. */
export function openMemory(given: string): OpenMemory {
  if (typeof given !== "string") throw new GreenproofError("usage", "give a project's folder, or an exported memory");
  const memory = attempt(given, () => statSync(given)).isDirectory() ? findMemory(given) : openFile(given);
  if (memory) return memory;
  throw new GreenproofError(
    "input",
    `${given} has no memory yet; run \`greenproof summon\` there first, or use the folder that has one`,
  );
}

/** Undefined if the project has none. */
export function findMemory(project: string): OpenMemory | undefined {
  return existsSync(memoryPath(project)) ? openFile(memoryPath(project)) : undefined;
}

function openFile(name: string): OpenMemory {
  // A pipe would block for ever.
  let descriptor = attempt(name, () => openSync(name, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0)));
  const { size } = fstatSync(descriptor);
  const close = (): void => {
    if (descriptor >= 0) closeSync(descriptor);
    descriptor = -1;
  };
  if (size >= MAX_BYTES) {
    close();
    throw new GreenproofError("limit", `${name} is larger than any memory: 2 GiB`);
  }
  const read = (start: number, end: number): Uint8Array => {
    if (descriptor < 0) throw new GreenproofError("usage", `${name} has been closed`);
    const bytes = Buffer.allocUnsafe(end - start);
    const length = attempt(name, () => readSync(descriptor, bytes, 0, bytes.length, start));
    return bytes.subarray(0, length);
  };
  return { name, size, read, close };
}

/** Makes the folder of a project's memory, which tells git to ignore it. */
export function memoryFolder(project: string): string {
  const folder = dirname(memoryPath(project));
  for (const path of [dirname(folder), folder]) {
    if (writing(path, () => lstatSync(path, { throwIfNoEntry: false }))?.isSymbolicLink()) {
      throw new GreenproofError("input", `${path} is a symbolic link; remove it, or choose a folder with --into`);
    }
  }
  writing(folder, () => mkdirSync(folder, { recursive: true }));
  if (!existsSync(join(folder, ".gitignore"))) saveAtOnce(join(folder, ".gitignore"), "*\n");
  return folder;
}
