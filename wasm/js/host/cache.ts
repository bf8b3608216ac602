// What the core remembers of each file between runs, keyed by git's hash of the file's content.
// It only saves time, so a cache that cannot be read or written is no error.

import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { deserialize, serialize } from "node:v8";
import type { HostTree } from "#wasm";

const UNUSED_FOR_MS = 30 * 24 * 3600 * 1000;
const NOTHING_YET = new Uint8Array();
const SHA1_DIGITS = 40;

export function cacheFolder(name: string): string {
  const shared = process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
  return join(process.env.GREENPROOF_CACHE_DIR || join(shared, "greenproof"), name);
}

export class Cache {
  readonly #file: string;
  readonly #ids: Map<string, string>;
  readonly #facts: Map<string, Uint8Array>;
  /** The paths whose bytes, as they were read, had the hash that git gave. */
  readonly #confirmed = new Set<string>();
  #hasChanged = false;

  /** `ids` has the blob id of each file that git takes to be as it is in the index. */
  constructor(root: string, ids: Map<string, string>) {
    const folder = cacheFolder("words-1");
    // Two projects that get one name only cost each other time.
    this.#file = join(folder, root.replaceAll(/\W/g, "-").slice(-200));
    this.#ids = ids;
    this.#facts = load(this.#file);
  }

  around(tree: HostTree): HostTree {
    return {
      ...tree,
      read: (path) => this.#confirm(path, tree.read(path)),
      recall: (path) => {
        const id = this.#ids.get(path);
        return id === undefined ? undefined : (this.#facts.get(id) ?? NOTHING_YET);
      },
      remember: (path, facts) => this.#remember(path, facts),
    };
  }

  #confirm(path: string, bytes: Uint8Array): Uint8Array {
    const id = this.#ids.get(path);
    if (id === undefined || this.#facts.has(id)) return bytes;
    const hasId = (content: Uint8Array): boolean => blobId(content, id.length) === id;
    if (hasId(bytes) || hasId(withoutCarriageReturns(bytes))) this.#confirmed.add(path);
    return bytes;
  }

  #remember(path: string, facts: Uint8Array): void {
    const id = this.#ids.get(path) ?? "";
    if (this.#confirmed.has(path)) this.#facts.set(id, facts);
    else if (!this.#facts.delete(id)) return;
    if (!this.#hasChanged) process.once("exit", () => this.#save());
    this.#hasChanged = true;
  }

  #save(): void {
    const current = new Set(this.#ids.values());
    const [folder, draft] = [dirname(this.#file), `${this.#file}.${process.pid}`];
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      writeFileSync(draft, serialize(new Map([...this.#facts].filter(([id]) => current.has(id)))));
      renameSync(draft, this.#file);
      for (const file of readdirSync(folder).map((name) => join(folder, name))) {
        if (statSync(file).mtimeMs < Date.now() - UNUSED_FOR_MS) rmSync(file);
      }
    } catch {
      // A draft that was left behind goes with the other old files.
    }
  }
}

function load(file: string): Map<string, Uint8Array> {
  try {
    const entries: [string, unknown][] = [...deserialize(readFileSync(file))];
    return new Map(entries.filter((entry): entry is [string, Uint8Array] => entry[1] instanceof Uint8Array));
  } catch {
    return new Map();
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
