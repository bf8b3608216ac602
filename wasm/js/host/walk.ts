// Lists a folder without git.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import ignore, { type Ignore } from "ignore";
import { attempt, type Folder } from "./disk.js";
import { FILE, type Listing, linkOnDisk } from "./listing.js";
import { MARKERS, SKIPPED_FOLDERS } from "./skipped.js";

/** A `.gitignore`, and the folder that it is in, with a closing `/`. */
interface IgnoreFile {
  prefix: string;
  patterns: Ignore;
}

const LIKE_GIT = { ignorecase: false, allowRelativePaths: true };

export function walk(folder: Folder): Listing {
  const listing: Listing = new Map();
  const visit = (prefix: string, outer: IgnoreFile[]): void => {
    const name = join(folder.given, prefix);
    const entries = attempt(name, () => readdirSync(join(folder.root, prefix), { withFileTypes: true }));
    if (prefix && entries.some((entry) => MARKERS.includes(entry.name))) return;
    const hasIgnoreFile = entries.some((entry) => entry.name === ".gitignore" && entry.isFile());
    const ignoreFiles = hasIgnoreFile ? [readIgnoreFile(folder, prefix), ...outer] : outer;
    for (const entry of entries) {
      const path = prefix + entry.name;
      if (SKIPPED_FOLDERS.includes(entry.name)) continue;
      if (isIgnored(ignoreFiles, entry.isDirectory() ? `${path}/` : path)) continue;
      if (entry.isDirectory()) visit(`${path}/`, entering(ignoreFiles, `${path}/`));
      const found = entry.isFile() ? FILE : entry.isSymbolicLink() && linkOnDisk(folder, path);
      if (found) listing.set(path, found);
    }
  };
  visit("", []);
  return listing;
}

function readIgnoreFile(folder: Folder, prefix: string): IgnoreFile {
  const text = new TextDecoder().decode(folder.read(`${prefix}.gitignore`));
  return { prefix, patterns: ignore(LIKE_GIT).add(text) };
}

/** An inner file may have brought back a folder that an outer one ignores. That must not then hide its content. */
function entering(ignoreFiles: IgnoreFile[], folder: string): IgnoreFile[] {
  return ignoreFiles.map(({ prefix, patterns }) => {
    const path = folder.slice(prefix.length);
    if (!patterns.ignores(path)) return { prefix, patterns };
    const exception = `!/${path.replace(/[\\*?[]/g, "\\$&")}`;
    return { prefix, patterns: ignore(LIKE_GIT).add(patterns).add(exception) };
  });
}

/** The innermost file that has an opinion decides. */
function isIgnored(innermostFirst: IgnoreFile[], path: string): boolean {
  for (const { prefix, patterns } of innermostFirst) {
    const { ignored, unignored } = patterns.test(path.slice(prefix.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}
