// A file in the per-user cache. It only saves time, so one that cannot be read or written is no error.

import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { replaceFile } from "./atomic.js";

const UNUSED_FOR_MS = 30 * 24 * 3600 * 1000;

/** Fewer Python files than this are read faster than a cache is. */
export const FILES_WORTH_CACHING = 200;

export function cacheFolder(name: string): string {
  const shared = process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
  return join(process.env.GREENPROOF_CACHE_DIR || join(shared, "greenproof"), name);
}

export class CacheFile {
  readonly #path: string;

  /** Two owners that get one name only cost each other time. */
  constructor(kind: string, owner: string) {
    this.#path = join(cacheFolder(kind), owner.replaceAll(/\W/g, "-").slice(-200));
  }

  /** `use` may throw on whatever a damaged file holds. */
  load<T>(use: (stored: never) => T): T | undefined {
    try {
      return use(deserialize(readFileSync(this.#path)) as never);
    } catch {
      return undefined;
    }
  }

  save(value: unknown): void {
    const folder = dirname(this.#path);
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      replaceFile(this.#path, serialize(value), { isExpendable: true });
      for (const file of readdirSync(folder).map((name) => join(folder, name))) {
        if (statSync(file).mtimeMs < Date.now() - UNUSED_FOR_MS) rmSync(file);
      }
    } catch {
      // A draft that was left behind goes with the other old files.
    }
  }
}
