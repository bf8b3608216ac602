// Lists and unpacks a zip, holding each file against its stated size and checksum.

import { type FileEntry, Uint8ArrayReader, ZipReader } from "@zip.js/zip.js/lib/zip-core-custom.js";
import type { Contents } from "../archive.js";

/** A folder or a zip, listed but not yet read. */
export interface Source {
  sizes: Map<string, number>;
  read(paths: string[]): Promise<Contents>;
}

export async function zipSource(bytes: Uint8Array): Promise<Source> {
  const options = { checkCrc32: true, useWebWorkers: false, filenameValidation: "tolerant" } as const;
  const entries = await new ZipReader(new Uint8ArrayReader(bytes), options).getEntries().catch(damaged);
  const files = new Map<string, FileEntry>();
  let packed = 0;
  for (const entry of entries) {
    const path = tidy(entry.filename);
    packed += entry.compressedSize;
    // The limits go by the stated sizes. Packing never adds much, and honest entries do not overlap.
    const isFalse = entry.compressedSize > entry.uncompressedSize * 1.25 + 1024 || packed > bytes.length;
    if (isFalse) damaged(new Error(`the size of ${path} is false`));
    if (entry.directory || path.endsWith("/") || path.startsWith("__MACOSX/")) continue;
    if (path.split("/").some((part) => /^\.{0,2}$/.test(part))) {
      throw new Error(`it holds ${path}, which is not a path inside a folder`);
    }
    files.set(path, entry);
  }
  const read = async (path: string): Promise<[string, Uint8Array]> => {
    const content = await files.get(path)?.arrayBuffer();
    return [path, new Uint8Array(content ?? [])];
  };
  return {
    sizes: new Map([...files].map(([path, entry]) => [path, entry.uncompressedSize])),
    read: async (paths) => new Map(await Promise.all(paths.map(read)).catch(damaged)),
  };
}

function damaged(cause: Error): never {
  throw new Error(`it is damaged, encrypted or no zip (${cause.message})`);
}

/** Some Windows tools write backslashes, and `zip -r x.zip ./` can leave the `./`. */
function tidy(name: string): string {
  return name.replaceAll("\\", "/").replace(/^\.\/(?=.)/, "");
}
