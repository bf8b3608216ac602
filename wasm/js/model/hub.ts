// Fetches a model's files. The same in Node and in a browser.

import { GreenproofError } from "../error.js";

export interface DownloadProgress {
  file: string;
  /** Bytes of that file so far, and in all. `total` is 0 if the server does not say. */
  loaded: number;
  total: number;
}

export type OnProgress = ((progress: DownloadProgress) => void) | undefined;

export interface HubFile {
  name: string;
  size: number;
  sha256: string;
}

/** One revision of a model, so that every run gives the same verdicts. */
export interface HubModel {
  name: string;
  revision: string;
  files: readonly HubFile[];
}

/** Where downloads are kept. What it gives back is checked like a download. */
export interface Store {
  get(file: HubFile): Promise<Uint8Array<ArrayBuffer> | undefined>;
  put(file: HubFile, bytes: Uint8Array<ArrayBuffer>): Promise<void>;
}

export const HUB = "https://huggingface.co";
const STALLED_MS = 60_000;

export async function fromHub(hub: string, model: HubModel, store: Store, progress: OnProgress): Promise<Uint8Array[]> {
  const contents: Uint8Array[] = [];
  for (const file of model.files) {
    let bytes = await store.get(file);
    if (!bytes || !(await isIntact(file, bytes))) {
      const url = `${hub.replace(/\/$/, "")}/${model.name}/resolve/${model.revision}/${file.name}`;
      bytes = await download(url, file.name, progress);
      if (!(await isIntact(file, bytes)))
        throw new GreenproofError("input", `${url} has the wrong checksum; try again`);
      await store.put(file, bytes);
    }
    contents.push(bytes);
  }
  return contents;
}

export async function download(url: string, file: string, progress: OnProgress): Promise<Uint8Array<ArrayBuffer>> {
  const stalled = new AbortController();
  const watch = () => setTimeout(() => stalled.abort(new Error("nothing came for a minute")), STALLED_MS);
  let timer = watch();
  try {
    const response = await fetch(url, { signal: stalled.signal });
    if (!response.ok || !response.body) throw new Error(`status ${response.status}`);
    const total = response.headers.has("content-encoding") ? 0 : Number(response.headers.get("content-length"));
    const [reader, chunks] = [response.body.getReader(), [] as Uint8Array[]];
    let loaded = 0;
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      clearTimeout(timer);
      timer = watch();
      chunks.push(read.value);
      loaded += read.value.length;
      progress?.({ file, loaded, total });
    }
    return joined(chunks, loaded);
  } catch (cause) {
    const { message } = ((cause as Error).cause ?? cause) as Error;
    const advice = "check the network, or give a folder that has the model";
    throw new GreenproofError("input", `cannot download ${url}: ${message}; ${advice}`, { cause });
  } finally {
    clearTimeout(timer);
  }
}

function joined(chunks: Uint8Array[], length: number): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(length);
  let at = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return bytes;
}

async function isIntact(file: HubFile, bytes: Uint8Array<ArrayBuffer>): Promise<boolean> {
  if (bytes.length !== file.size) return false;
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return [...digest].map((byte) => byte.toString(16).padStart(2, "0")).join("") === file.sha256;
}
