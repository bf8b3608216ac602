// A folder's working tree, its index and its earlier commits, as trees and changes.

import { existsSync } from "node:fs";
import type { HostChange, HostTree } from "#wasm";
import { GreenproofError } from "../error.js";
import { Blobs } from "./blobs.js";
import { withCache } from "./cache.js";
import { FILES_WORTH_CACHING } from "./cache-file.js";
import type { Folder } from "./disk.js";
import { Git, GitRefusal } from "./git.js";
import { type Entry, FILE, type Listing, linkOnDisk, linksIn, treeOf } from "./listing.js";
import { emptyTreeIfUnborn, mergeBase } from "./revisions.js";
import { dropSkipped, SKIPPED_FOLDERS } from "./skipped.js";
import { walk } from "./walk.js";

const MODE = { absent: "000000", link: "120000", submodule: "160000" };

/** Well within any system's limit on a command line. */
const PATHS_PER_COMMAND = 100;

/** A file as git records it. */
interface Stored {
  mode: string;
  id: string;
}

interface IndexRow extends Stored {
  path: string;
  /** Of `git ls-files -v`: `H` tracked, `R` removed from the disk, `S` sparse, `M` unmerged, `h` assumed unchanged. */
  tag: string;
}

interface Difference {
  path: string;
  old: Stored;
  new: Stored;
  /** The index differs from the base, and the working tree from the index. */
  mayBeUndone?: boolean;
}

export interface Snapshot {
  /** The index, in place of the working tree. */
  staged?: boolean | undefined;
}

export class Repository {
  readonly #git: Git;
  readonly #blobs: Blobs;
  readonly #index: IndexRow[] = [];
  readonly #untracked: string[] = [];
  /** The files whose content differs from the index. */
  readonly #unstaged = new Set<string>();

  /** Undefined if the folder is outside git, or git ignores all that it holds. A change, or the index, needs `compares`. */
  static open(folder: Folder, { compares = false } = {}): Repository | undefined {
    const git = Git.around(folder);
    if (!git) return undefined;
    const excludes = SKIPPED_FOLDERS.map((name) => `--exclude=${name}/`);
    try {
      if (compares) git.switchOffFilters();
      const rows = git.fields([
        "ls-files",
        "-z",
        "-v",
        compares ? "-cdosm" : "-cdos",
        "--exclude-standard",
        ...excludes,
      ]);
      return rows.length === 0 && walk(folder).size > 0 ? undefined : new Repository(git, rows);
    } catch (error) {
      if (error instanceof GitRefusal && error.message.includes("not a git repository (or any")) return undefined;
      throw error;
    }
  }

  private constructor(git: Git, rows: string[]) {
    this.#git = git;
    this.#blobs = new Blobs(git);
    for (const row of rows) {
      if (row.startsWith("? ")) {
        // A closing slash marks another repository.
        if (!row.endsWith("/")) this.#untracked.push(row.slice(2));
        continue;
      }
      const tab = row.indexOf("\t");
      const [tag = "", mode = "", id = ""] = row.slice(0, tab).split(" ");
      const path = row.slice(tab + 1);
      if (tag.toUpperCase() === "C") this.#unstaged.add(path);
      else this.#index.push({ tag, mode, id, path });
    }
  }

  tree({ staged }: Snapshot): HostTree {
    const listing = staged ? this.#stagedListing() : this.#workingListing();
    dropSkipped(listing);
    return this.#tree(listing);
  }

  /** From the merge base with `base`, or from HEAD. */
  change({ base, staged, cache }: Snapshot & { base?: string | undefined; cache?: boolean | undefined }): HostChange {
    const after = staged ? this.#stagedListing() : this.#workingListing();
    const before = new Map(after);
    const untracked = staged ? [] : this.#untracked;
    for (const path of untracked) before.delete(path);
    const changed = new Set(untracked);
    const suspects = new Set<string>();
    for (const { path, old, new: now, mayBeUndone } of this.#sinceBase(base, staged)) {
      if (old.mode === MODE.absent) before.delete(path);
      else before.set(path, this.#stored(path, old));
      if (!staged && now.mode !== MODE.absent && old.mode !== now.mode) {
        after.set(path, now.mode === MODE.submodule ? this.#stored(path, now) : this.#onDisk(path));
      }
      // Only the bytes can tell whether a file changed along with its mode, or as it left the index.
      const isCertain = (old.mode === now.mode && !mayBeUndone) || before.has(path) !== after.has(path);
      if (isCertain) changed.add(path);
      else suspects.add(path);
    }
    dropSkipped(before, after);
    const trees = { before: this.#tree(before), after: this.#tree(after) };
    if (cache) trees.after = this.#cached(trees.after, staged ? [] : [...this.#unstaged, ...changed]);
    const listed = [...changed].filter((path) => !suspects.has(path) && (before.has(path) || after.has(path)));
    return { ...trees, changed: listed, suspects: [...suspects, ...linksIn(before, after)] };
  }

  #cached(tree: HostTree, unstaged: string[]): HostTree {
    const isPlain = (row: IndexRow): boolean => row.tag === "H" && row.mode !== MODE.link && row.path.endsWith(".py");
    const ids = new Map(this.#index.filter(isPlain).map((row) => [row.path, row.id]));
    if (ids.size < FILES_WORTH_CACHING) return tree;
    for (const path of unstaged) ids.delete(path);
    return withCache(tree, this.#git.folder.root, ids);
  }

  #workingListing(): Listing {
    const listing: Listing = new Map();
    for (const row of this.#index) {
      const tag = row.tag.toUpperCase();
      if (tag === "R") listing.delete(row.path);
      else
        listing.set(
          row.path,
          tag === "S" && !this.#isPythonOnDisk(row) ? this.#stored(row.path, row) : this.#checkedOut(row),
        );
    }
    for (const path of this.#untracked) listing.set(path, this.#onDisk(path));
    return listing;
  }

  /** Files that are on disk as they are in the index are read from there, which is several times faster. */
  #stagedListing(): Listing {
    const conflict = this.#index.find((row) => row.tag === "M");
    if (conflict) throw new GreenproofError("input", `${conflict.path} has a merge conflict; resolve and stage it`);
    const edits = this.#unstaged.size > 0 ? this.#diff("diff-files", "--ita-invisible-in-index") : [];
    const unstaged = new Map(this.#ofContent(edits).map((difference) => [difference.path, difference]));
    const listing: Listing = new Map();
    for (const row of this.#index) {
      const difference = unstaged.get(row.path);
      const isOnlyIntended = difference?.old.mode === MODE.absent;
      if (isOnlyIntended) continue;
      listing.set(row.path, row.tag === "H" && !difference ? this.#checkedOut(row) : this.#stored(row.path, row));
    }
    return listing;
  }

  #sinceBase(base: string | undefined, staged: boolean | undefined): Difference[] {
    const since = (commit: string): Difference[] =>
      staged
        ? this.#diff("diff-index", "--cached", "--ita-invisible-in-index", commit)
        : this.#ofContent(this.#diff("diff-index", commit));
    if (base !== undefined && base !== "HEAD") return since(mergeBase(this.#git, base));
    try {
      return since("HEAD");
    } catch (error) {
      const emptyTree = emptyTreeIfUnborn(this.#git);
      if (!emptyTree) throw error;
      return since(emptyTree);
    }
  }

  /** Against the working tree, git's plumbing lists a file whose times alone are new. `git diff` would write the index. */
  #ofContent(listed: Difference[]): Difference[] {
    const paths = new Set(listed.map(({ path }) => path));
    const rows = this.#index.filter(({ tag, path }) => tag === "H" && paths.has(path));
    const ids = new Map(rows.map(({ path, id }) => [path, id]));
    const differences = listed.flatMap((difference) => {
      const { path, old, new: now } = difference;
      const [isStaged, isUnstaged] = [ids.get(path) !== old.id, this.#unstaged.has(path)];
      return isStaged || isUnstaged || old.mode !== now.mode
        ? { ...difference, mayBeUndone: isStaged && isUnstaged }
        : [];
    });
    return [...differences, ...this.#overlooked(differences)];
  }

  /** git takes a file with the size and times that it knows for unchanged. A warm project may have seen it change. */
  #overlooked(differences: Difference[]): Difference[] {
    const stamps = this.#git.folder.stamps;
    if (!stamps?.disguised.size) return [];
    const known = new Set(differences.map(({ path }) => path));
    const rows = this.#index.filter(({ tag, path }) => tag === "H" && stamps.disguised.has(path) && !known.has(path));
    const ids: string[] = [];
    for (let at = 0; at < rows.length; at += PATHS_PER_COMMAND) {
      const paths = rows.slice(at, at + PATHS_PER_COMMAND).map(({ path }) => path);
      const hashes = this.#git.bytes(["hash-object", "--", ...paths]).toString();
      ids.push(...hashes.trim().split("\n"));
    }
    return rows.flatMap(({ path, mode, id }, at) => {
      if (ids[at] !== id) return { path, old: { mode, id }, new: { mode, id: ids[at] ?? "" } };
      if (stamps.of(path)) stamps.disguised.delete(path);
      return [];
    });
  }

  /** Each difference is `:MODE MODE ID ID STATUS`, then the path. */
  #diff(command: string, ...args: string[]): Difference[] {
    const plain = ["--no-renames", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"];
    const fields = this.#git.fields([
      command,
      "--raw",
      "-z",
      "--no-abbrev",
      "--relative",
      ...plain,
      ...args,
      "--",
      ".",
    ]);
    const differences: Difference[] = [];
    for (let at = 0; at < fields.length; at += 2) {
      const [header = "", path = ""] = fields.slice(at, at + 2);
      const [oldMode = "", newMode = "", oldId = "", newId = ""] = header.slice(1).split(" ");
      differences.push({ path, old: { mode: oldMode, id: oldId }, new: { mode: newMode, id: newId } });
    }
    return differences;
  }

  /** A file that git is told to skip is absent from a sparse checkout, but may also hold a local edit. */
  #isPythonOnDisk({ path }: IndexRow): boolean {
    return path.endsWith(".py") && existsSync(`${this.#git.folder.root}/${path}`);
  }

  #onDisk(path: string): Entry {
    return linkOnDisk(this.#git.folder, path) ?? FILE;
  }

  #checkedOut(row: IndexRow): Entry {
    if (row.mode === MODE.submodule) return this.#stored(row.path, row);
    if (row.mode !== MODE.link) return FILE;
    return linkOnDisk(this.#git.folder, row.path) ?? this.#stored(row.path, row);
  }

  #stored(path: string, { mode, id }: Stored): Entry {
    if (mode === MODE.submodule) return { kind: "submodule", id };
    if (mode === MODE.link) {
      return { kind: "link", target: this.#git.folder.linkTarget(path, this.#blobs.read(path, id).toString()) };
    }
    this.#blobs.expect(path, id);
    return { kind: "blob", id };
  }

  #tree(listing: Listing): HostTree {
    return treeOf(this.#git.folder, listing, this.#blobs);
  }
}
