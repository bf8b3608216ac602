// What the core remembers of each file between runs, keyed by git's hash of the file's content.

import { createHash } from "node:crypto";
import type { HostTree } from "#wasm";
import { CacheFile } from "./cache-file.js";

const NOTHING_YET = new Uint8Array();
const SHA1_DIGITS = 40;

/** Nothing is loaded until the core first asks. `ids` gives the blob id of each file that is as it is in the index. */
export function withCache(tree: HostTree, root: string, ids: Map<string, string>): HostTree {
  let cache: Cache | undefined;
  // The core remembers a file's facts after it has read the file, which may be long before it first asks for any.
  const early = new Map<string, Uint8Array>();
  const opened = (): Cache => {
    cache ??= new Cache(root, ids);
    for (const [path, bytes] of early) cache.confirm(path, bytes);
    early.clear();
    return cache;
  };
  return {
    ...tree,
    read(path) {
      const bytes = tree.read(path);
      if (cache) cache.confirm(path, bytes);
      else early.set(path, new Uint8Array(bytes));
      return bytes;
    },
    recall: (path) => opened().recall(path),
    remember: (path, facts) => opened().remember(path, facts),
  };
}

class Cache {
  readonly #file: CacheFile;
  readonly #ids: Map<string, string>;
  readonly #facts: Map<string, Uint8Array>;
  /** The paths whose bytes, as they were read, had the hash that git gave. */
  readonly #confirmed = new Set<string>();
  #hasChanged = false;

  constructor(root: string, ids: Map<string, string>) {
    const isSound = ([, facts]: [string, Uint8Array]): boolean => facts instanceof Uint8Array;
    this.#file = new CacheFile("words-1", root);
    this.#ids = ids;
    this.#facts = new Map(this.#file.load((stored: Map<string, Uint8Array>) => [...stored].filter(isSound)));
  }

  recall(path: string): Uint8Array | undefined {
    const id = this.#ids.get(path);
    return id === undefined ? undefined : (this.#facts.get(id) ?? NOTHING_YET);
  }

  confirm(path: string, bytes: Uint8Array): void {
    const id = this.#ids.get(path);
    if (id === undefined || this.#facts.has(id)) return;
    const hasId = (content: Uint8Array): boolean => blobId(content, id.length) === id;
    if (hasId(bytes) || hasId(withoutCarriageReturns(bytes))) this.#confirmed.add(path);
  }

  remember(path: string, facts: Uint8Array): void {
    const id = this.#ids.get(path) ?? "";
    if (this.#confirmed.has(path)) this.#facts.set(id, facts);
    else if (!this.#facts.delete(id)) return;
    if (!this.#hasChanged) process.once("exit", () => this.#save());
    this.#hasChanged = true;
  }

  #save(): void {
    const current = new Set(this.#ids.values());
    this.#file.save(new Map([...this.#facts].filter(([id]) => current.has(id))));
  }
}

function blobId(bytes: Uint8Array, digits: number): string {
  const hash = createHash(digits === SHA1_DIGITS ? "sha1" : "sha256");
  return hash.update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}

/** As git stores a file under `core.autocrlf`. */
function withoutCarriageReturns(bytes: Uint8Array): Uint8Array {
  return Buffer.from(Buffer.from(bytes).toString("latin1").replaceAll("\r\n", "\n"), "latin1");
}
