// What a command's DIR and CHANGE arguments stand for.

import { statSync } from "node:fs";
import { join } from "node:path";
import type { HostChange, HostFile, HostTree } from "#wasm";
import { GreenproofError } from "../error.js";
import { Folder, MAX_FILE_BYTES, pathWithin } from "./disk.js";
import { Git } from "./git.js";
import { type Listing, linksIn, treeOf } from "./listing.js";
import { Repository, type Snapshot } from "./repository.js";
import { walk } from "./walk.js";

export interface ChangeSource extends Snapshot {
  base?: string | undefined;
  before?: string | undefined;
  patch?: HostFile | undefined;
  /** With no change named, take the tree alone, and not what is uncommitted. */
  all?: boolean | undefined;
  cache?: boolean | undefined;
}

export function openTree(folder: Folder, snapshot: Snapshot = {}): HostTree {
  const repository = Repository.open(folder, { compares: snapshot.staged === true });
  if (repository) return repository.tree(snapshot);
  if (snapshot.staged) throw needsGit("--staged", folder);
  return treeOf(folder, walk(folder));
}

export function openChange(folder: Folder, source: ChangeSource): HostChange {
  if (source.before !== undefined) return betweenFolders(new Folder(source.before), folder);
  const gitOption = source.staged ? "--staged" : source.base !== undefined && "--base";
  if (source.patch || (source.all && !gitOption)) return { after: openTree(folder), patch: source.patch };
  const repository = Repository.open(folder, { compares: true });
  if (repository) return { ...repository.change(source), uncommitted: !gitOption };
  if (gitOption) throw needsGit(gitOption, folder);
  return { after: treeOf(folder, walk(folder)) };
}

/** Where the folder is in its repository or, outside git, in the current folder. */
export function placeOf(folder: Folder): string {
  return Git.around(folder)?.prefix ?? pathWithin(process.cwd(), folder.root) ?? "";
}

/** Both are walked, even inside git, so that the same files are left out of each. */
function betweenFolders(earlier: Folder, later: Folder): HostChange {
  if (earlier.root === later.root) {
    throw new GreenproofError("usage", `--before names the folder being checked; give an earlier copy of it`);
  }
  const [old, now] = [walkWithout(earlier, later), walkWithout(later, earlier)];
  const before = { ...treeOf(earlier, old), name: later.name };
  const after = treeOf(later, now);
  const paths = [...new Set([...old.keys(), ...now.keys()])];
  const links = new Set(linksIn(old, now));
  const differs = (path: string): boolean => !old.has(path) || !now.has(path) || !isSame(earlier, later, path);
  return { before, after, suspects: [...links], changed: paths.filter((path) => !links.has(path) && differs(path)) };
}

/** One copy may be kept inside the other. */
function walkWithout(folder: Folder, other: Folder): Listing {
  const listing = walk(folder);
  const inner = pathWithin(folder.root, other.root);
  for (const path of inner ? listing.keys() : []) {
    if (path.startsWith(`${inner}/`)) listing.delete(path);
  }
  return listing;
}

/** What cannot be compared counts as changed, and so is an error only if the analysis needs it. */
function isSame(earlier: Folder, later: Folder, path: string): boolean {
  try {
    const size = statSync(join(earlier.root, path)).size;
    if (size > MAX_FILE_BYTES || size !== statSync(join(later.root, path)).size) return false;
    return earlier.read(path).equals(later.read(path));
  } catch {
    return false;
  }
}

function needsGit(option: string, folder: Folder): GreenproofError {
  const cause = `${folder.given} is not in a git repository, or is ignored by it`;
  return new GreenproofError("usage", `${option} needs git, but ${cause}; use --before DIR, --patch FILE or --all`);
}
