// The files of one opened folder or zip. An archive never changes: the application keeps edits on top of it.

export type Contents = Map<string, Uint8Array>;

/** A blob goes to a worker or into storage without being copied on the page's thread. */
export interface Archive {
  blob: Blob;
  /** In the blob's order. */
  files: { path: string; size: number; digest: number }[];
}

export function archiveOf(contents: Contents): Archive {
  const files = [...contents].map(([path, bytes]) => ({ path, size: bytes.length, digest: digest(bytes) }));
  const whole = new Uint8Array(files.reduce((sum, { size }) => sum + size, 0));
  let offset = 0;
  for (const bytes of contents.values()) {
    whole.set(bytes, offset);
    offset += bytes.length;
  }
  return { blob: new Blob([whole]), files };
}

export async function contentsOf({ blob, files }: Archive): Promise<Contents> {
  const whole = new Uint8Array(await blob.arrayBuffer());
  const contents: Contents = new Map();
  let offset = 0;
  for (const { path, size } of files) {
    contents.set(path, whole.subarray(offset, offset + size));
    offset += size;
  }
  return contents;
}

/** FNV-1a. It only decides which files the tree marks as changed; the analysis compares their bytes. */
function digest(bytes: Uint8Array): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < bytes.length; index++) hash = Math.imul(hash ^ (bytes[index] as number), 0x01000193);
  return hash >>> 0;
}
