// Lists a folder without git.

import { type Dirent, readdirSync } from "node:fs";
import { attempt, type Folder } from "./disk.js";
import { entering, type IgnoreFile, ignoreFile, isIgnored } from "./ignores.js";
import { FILE, type Listing, linkOnDisk } from "./listing.js";
import { MARKERS, SKIPPED_FOLDERS } from "./skipped.js";

export function walk(folder: Folder): Listing {
  const listing: Listing = new Map();
  const visit = (prefix: string, outer: IgnoreFile[]): void => {
    const list = (): Dirent[] => readdirSync(`${folder.root}/${prefix}`, { withFileTypes: true });
    const entries = attempt(prefix ? `${folder.given}/${prefix}` : folder.given, list);
    if (prefix && entries.some((entry) => MARKERS.includes(entry.name))) return;
    const hasIgnoreFile = entries.some((entry) => entry.name === ".gitignore" && entry.isFile());
    const ignoreFiles = hasIgnoreFile ? [ignoreFile(prefix, folder.read(`${prefix}.gitignore`)), ...outer] : outer;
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
