// Reads a folder or a zip into an archive, leaving out what the command line would, or reads loose files as text.

import { withoutIgnored } from "../../../wasm/js/host/ignores.js";
import { dropSkipped } from "../../../wasm/js/host/skipped.js";
import { type Archive, archiveOf, type Contents } from "../archive.js";
import { type Source, zipSource } from "./zip.js";

export type Picked = [path: string, file: File][];

export type Reply =
  | { done: number; total: number }
  | { archive: Archive; emptied: string[] }
  | { texts: [name: string, text: string][] }
  | { refused: string };

declare const FileReaderSync: new () => { readAsText(blob: Blob): string };

const MAX_FILES = 50_000;
const MAX_PROJECT_BYTES = 256e6;
const MAX_TEXT_BYTES = 16e6;
/** A larger file that is not Python is data. It keeps its name, which is all that a check asks of it. */
const MAX_DATA_BYTES = 4e6;
const BATCH = 500;
const USE_THE_COMMAND = "Use the command line, which has no such limit";

self.onmessage = async ({ data }: MessageEvent<Picked>) => {
  self.postMessage(await open(data).catch((error: Error): Reply => ({ refused: error.message })));
};

async function open(picked: Picked): Promise<Reply> {
  if (picked.length === 0 || picked.some(([path]) => path.includes("/"))) return project(folder(picked));
  const zipped = picked.find(([name]) => /\.(zip|whl)$/i.test(name));
  if (zipped && picked.length > 1) throw new Error("open a zip on its own");
  if (zipped) return project(await zip(zipped[1]));
  return { texts: picked.map(([name, file]) => [name, textOf(file)]) };
}

function textOf(file: File): string {
  if (file.size > MAX_TEXT_BYTES) throw new Error(`it is larger than ${MAX_TEXT_BYTES / 1e6} MB. ${USE_THE_COMMAND}`);
  const text = new FileReaderSync().readAsText(file);
  if (text.includes("\0")) throw new Error("it is neither text nor a zip");
  const hasLostBytes = text.includes("\ufffd") && new Blob([text]).size > file.size;
  if (hasLostBytes) throw new Error("it is not valid UTF-8; save it as UTF-8, or open the folder that holds it");
  return text;
}

function folder(picked: Picked): Source {
  const files = new Map(picked);
  const read = async (path: string): Promise<[string, Uint8Array]> => {
    const content = await files.get(path)?.arrayBuffer();
    return [path, new Uint8Array(content ?? [])];
  };
  return {
    sizes: new Map(picked.map(([path, file]) => [path, file.size])),
    read: async (paths) => new Map(await Promise.all(paths.map(read))),
  };
}

async function zip(file: File): Promise<Source> {
  if (file.size > MAX_PROJECT_BYTES) throw tooLarge();
  return zipSource(new Uint8Array(await file.arrayBuffer()));
}

async function project({ sizes, read }: Source): Promise<Reply> {
  const root = rootOf([...sizes.keys()]);
  const listed = new Map([...sizes].map(([path, size]) => [path.slice(root.length), size]));
  dropSkipped(listed);
  const sizeOf = (path: string) => listed.get(path) ?? 0;
  const isData = (path: string) => sizeOf(path) > MAX_DATA_BYTES && !/\.pyi?$/.test(path);
  const readAll = (paths: string[]) => {
    if (paths.reduce((sum, path) => sum + sizeOf(path), 0) > MAX_PROJECT_BYTES) throw tooLarge();
    return readInBatches(paths, root, read);
  };

  const ignoreFiles = await readAll([...listed.keys()].filter((path) => /(^|\/)\.gitignore$/.test(path)));
  const paths = withoutIgnored([...listed.keys()], ignoreFiles);
  if (paths.length === 0) throw new Error("it holds no files that a check would read");
  if (paths.length > MAX_FILES) throw new Error(`it holds more than ${MAX_FILES} files. ${USE_THE_COMMAND}`);
  const contents = await readAll(paths.filter((path) => !isData(path)));
  const emptied = paths.filter(isData);
  for (const path of emptied) contents.set(path, new Uint8Array());
  return { archive: archiveOf(contents), emptied };
}

async function readInBatches(paths: string[], root: string, read: Source["read"]): Promise<Contents> {
  const contents: Contents = new Map();
  for (let done = 0; done < paths.length; done += BATCH) {
    self.postMessage({ done, total: paths.length } satisfies Reply);
    const batch = await read(paths.slice(done, done + BATCH).map((path) => root + path));
    for (const [path, bytes] of batch) contents.set(path.slice(root.length), bytes);
  }
  return contents;
}

/** The one folder that wraps everything, unless it is a package, whose name is part of its modules' names. */
function rootOf(paths: string[]): string {
  const root = `${paths[0]?.split("/")[0]}/`;
  return paths.every((path) => path.startsWith(root)) && !paths.includes(`${root}__init__.py`) ? root : "";
}

function tooLarge(): Error {
  return new Error(`it is larger than ${MAX_PROJECT_BYTES / 1e6} MB. ${USE_THE_COMMAND}`);
}
