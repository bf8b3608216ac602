// The files of one opened folder or zip. An archive never changes: the application keeps edits on top of it.

import type { Listing } from "./events.js";

export type Contents = Map<string, Uint8Array>;

export interface Archive {
  contents: Contents;
  listing: Listing;
}

/** The contents share one buffer, which crosses to a worker or into storage far faster than thousands would. */
export function archiveOf(files: Contents): Archive {
  const buffer = new Uint8Array([...files.values()].reduce((size, bytes) => size + bytes.length, 0));
  const contents: Contents = new Map();
  let offset = 0;
  for (const [path, bytes] of files) {
    buffer.set(bytes, offset);
    contents.set(path, buffer.subarray(offset, offset + bytes.length));
    offset += bytes.length;
  }
  return { contents, listing: Object.fromEntries([...files].map(([path, bytes]) => [path, digest(bytes)])) };
}

/** FNV-1a. It only decides which files the tree marks as changed; the analysis compares their bytes. */
function digest(bytes: Uint8Array): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < bytes.length; index++) hash = Math.imul(hash ^ (bytes[index] as number), 0x01000193);
  return hash >>> 0;
}
