// A project that stays open between calls. Each call lists its files afresh, as a cold run does, and works out its
// verdict afresh. Only syntax is kept, and only for files that have not changed.

import { setImmediate, setTimeout } from "node:timers/promises";
import type { HostChange, HostTree } from "#wasm";
import { type Bindings, call } from "../engine.js";
import { GreenproofError } from "../error.js";
import { Folder } from "./disk.js";
import { forgetUnreadable, mustBeReadable, onFailedRead, throwIfUnreadable } from "./earlier.js";
import { type ChangeSource, openChange, openTree } from "./project.js";
import { Stamps } from "./stamps.js";

/** Warming up leaves this long for the client's first messages. */
const HANDSHAKE_MS = 300;
/** Few enough that a request never waits long behind a step of warming up. */
const FILES_PER_STEP = 40;
/** Files past these are parsed only when a question needs them. */
const FILES_PREPARED = 4000;
const NOTHING_YET = new Uint8Array();

export class WarmProject {
  /** As of the last `tree` or `change`. */
  folder: Folder;
  readonly #stamps: Stamps;
  /** Part of a file's version, so that a failure to read it is never kept. */
  readonly #failures = new Map<string, number>();
  constructor(given: string) {
    this.folder = new Folder(given);
    this.#stamps = new Stamps(this.folder);
  }

  tree(): HostTree {
    return this.#kept(openTree(this.#reopen()));
  }

  change(source: ChangeSource): HostChange {
    const change = openChange(this.#reopen(), { ...source, cache: false });
    const before = change.before && this.#kept(mustBeReadable(change.before));
    return { ...change, after: this.#kept(change.after), before };
  }

  run<T>(work: (wasm: Bindings) => T): T {
    forgetUnreadable();
    const result = call((wasm) => work(wasm));
    call((wasm) => wasm.nextRound());
    throwIfUnreadable();
    return result;
  }

  /** Reads and parses the project in small steps, between requests. */
  async warmUp(signal: AbortSignal): Promise<void> {
    try {
      await setTimeout(HANDSHAKE_MS, undefined, { signal });
      call((wasm) => wasm.rehearse());
      const tree = this.tree();
      for (let first = 0; first < FILES_PREPARED; first += FILES_PER_STEP) {
        await setImmediate(undefined, { signal });
        if (!call((wasm) => wasm.prepare(tree, first, FILES_PER_STEP))) break;
      }
      // What is uncommitted already will be part of the first question.
      const change = this.change({});
      if (change.before) this.run((wasm) => wasm.check(change, {}, { format: "brief" }));
    } catch {
      // Either the server is closing, or the first request meets the same fault and reports it.
    }
  }

  /** A folder remembers where its links lead, which holds for one call only. */
  #reopen(): Folder {
    const folder = new Folder(this.folder.given);
    if (folder.root !== this.folder.root) {
      throw new GreenproofError("input", `${folder.given} now leads to another folder; start Greenproof again`);
    }
    this.folder = folder;
    this.folder.stamps = this.#stamps;
    this.#stamps.refresh(this.folder);
    return this.folder;
  }

  #kept(tree: HostTree): HostTree {
    return {
      ...onFailedRead(tree, (path) => this.#failures.set(path, (this.#failures.get(path) ?? 0) + 1)),
      version: (path) => {
        const [version, failures] = [tree.version?.(path), this.#failures.get(path)];
        return version && failures ? `${version} ${failures}` : version;
      },
      // The core then builds a filter of each file's words, which is kept with its syntax.
      recall: (path) => (tree.version?.(path) ? NOTHING_YET : undefined),
      remember() {},
    };
  }
}

export function pathsOf(tree: HostTree): string[] {
  return tree.paths ? tree.paths.split("\0") : [];
}
