// File contents from git's store, fetched in few processes and only if they are wanted.

import { extname } from "node:path";
import { GreenproofError } from "../error.js";
import { checkSize } from "./disk.js";
import type { Git } from "./git.js";

const PARTIAL_CLONE = "If this is a partial clone, running `git diff` against the same commit fetches it";

export class Blobs {
  readonly #git: Git;
  readonly #expected = new Map<string, Set<string>>();
  readonly #fetched = new Map<string, Buffer>();

  constructor(git: Git) {
    this.#git = git;
  }

  /** Reading one blob fetches all those expected with its extension: every `.py` at once, and never a video. */
  expect(path: string, id: string): void {
    const group = this.#expected.get(extname(path)) ?? new Set();
    this.#expected.set(extname(path), group.add(id));
  }

  read(path: string, id: string): Buffer {
    if (!this.#fetched.has(id)) {
      this.#fetch(new Set(this.#expected.get(extname(path))).add(id));
      this.#expected.delete(extname(path));
    }
    const bytes = this.#fetched.get(id);
    if (!bytes) throw new GreenproofError("input", `git does not have the content of ${path}. ${PARTIAL_CLONE}`);
    checkSize(path, bytes.length);
    return bytes;
  }

  /** Each answer is `ID blob SIZE`, the bytes and a newline; or `ID missing`. */
  #fetch(ids: Set<string>): void {
    const output = this.#git.bytes(["cat-file", "--batch", "--buffer"], `${[...ids].join("\n")}\n`);
    for (let at = 0; at < output.length; ) {
      const start = output.indexOf("\n", at) + 1;
      const [id = "", , size] = output.toString("latin1", at, start - 1).split(" ");
      if (size !== undefined) this.#fetched.set(id, output.subarray(start, start + Number(size)));
      at = size === undefined ? start : start + Number(size) + 1;
    }
  }
}
