// Lists and unpacks a zip, holding each file against its stated size and checksum.

import { type Entry, Uint8ArrayReader, ZipReader } from "@zip.js/zip.js/lib/zip-core-custom.js";
import { buf as crc32 } from "crc-32";
import { unzipSync } from "fflate";
import type { Contents } from "../archive.js";

/** A folder or a zip, listed but not yet read. */
export interface Source {
  sizes: Map<string, number>;
  read(paths: string[]): Promise<Contents>;
}

export async function zipSource(bytes: Uint8Array): Promise<Source> {
  const options = { filenameValidation: "tolerant" } as const;
  const entries = await new ZipReader(new Uint8ArrayReader(bytes), options).getEntries().catch(damaged);
  const files = new Map<string, Entry>();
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
  const read = async (paths: string[]) => unpack(bytes, entries, new Set(paths.map((path) => files.get(path))));
  return {
    sizes: new Map([...files].map(([path, entry]) => [path, entry.uncompressedSize])),
    read: (paths) => read(paths).catch(damaged),
  };
}

/** fflate tells no checksums, and zip.js, which opens a stream for each file, takes seconds over a large project. */
function unpack(bytes: Uint8Array, entries: Entry[], wanted: Set<Entry | undefined>): Contents {
  const [listing, byName] = [entries.values(), new Map<string, Entry>()];
  // The two list entries in one order, but may decode a name differently.
  const filter = ({ name }: { name: string }): boolean => {
    const { value: entry } = listing.next();
    if (entry && wanted.has(entry)) byName.set(name, entry);
    return wanted.has(entry);
  };
  const unpacked = unzipSync(bytes, { filter });
  if (byName.size < wanted.size) throw new Error("its list of files is ambiguous");
  const contents: Contents = new Map();
  for (const [name, entry] of byName) {
    const content = unpacked[name];
    if (!content || crc32(content) >>> 0 !== entry.crc32) throw new Error(`${entry.filename} fails its checksum`);
    contents.set(tidy(entry.filename), content);
  }
  return contents;
}

function damaged(cause: Error): never {
  throw new Error(`it is damaged, encrypted or no zip (${cause.message})`);
}

/** Some Windows tools write backslashes, and `zip -r x.zip ./` can leave the `./`. */
function tidy(name: string): string {
  return name.replaceAll("\\", "/").replace(/^\.\/(?=.)/, "");
}
