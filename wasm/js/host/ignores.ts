// `.gitignore` files, without git. The playground uses this too, so it imports nothing of Node's.

import ignore, { type Ignore } from "ignore";

/** A `.gitignore`, and the folder that it is in, with a closing `/`. */
export interface IgnoreFile {
  prefix: string;
  patterns: Ignore;
}

const LIKE_GIT = { ignorecase: false, allowRelativePaths: true };

export function ignoreFile(prefix: string, content: Uint8Array): IgnoreFile {
  return { prefix, patterns: ignore(LIKE_GIT).add(new TextDecoder().decode(content)) };
}

/** For a listing that was not made by a walk. `contents` has the bytes of each `.gitignore` in it. */
export function withoutIgnored(paths: string[], contents: ReadonlyMap<string, Uint8Array>): string[] {
  const folders = new Map<string, IgnoreFile[] | null>();
  const parentOf = (path: string): string => path.replace(/[^/]*\/?$/, "");
  /** Null in a folder that is itself ignored. */
  const inForce = (prefix: string): IgnoreFile[] | null => {
    if (!folders.has(prefix)) {
      const outer = prefix ? inForce(parentOf(prefix)) : [];
      const own = contents.get(`${prefix}.gitignore`);
      const isSeen = outer !== null && !isIgnored(outer, prefix);
      folders.set(prefix, isSeen ? [...(own ? [ignoreFile(prefix, own)] : []), ...entering(outer, prefix)] : null);
    }
    return folders.get(prefix) ?? null;
  };
  return paths.filter((path) => {
    const ignoreFiles = inForce(parentOf(path));
    return ignoreFiles !== null && !isIgnored(ignoreFiles, path);
  });
}

/** An inner file may have brought back a folder that an outer one ignores. That must not then hide its content. */
export function entering(ignoreFiles: IgnoreFile[], folder: string): IgnoreFile[] {
  return ignoreFiles.map(({ prefix, patterns }) => {
    const path = folder.slice(prefix.length);
    if (!patterns.ignores(path)) return { prefix, patterns };
    const exception = `!/${path.replace(/[\\*?[]/g, "\\$&")}`;
    return { prefix, patterns: ignore(LIKE_GIT).add(patterns).add(exception) };
  });
}

/** The innermost file that has an opinion decides. */
export function isIgnored(innermostFirst: IgnoreFile[], path: string): boolean {
  for (const { prefix, patterns } of innermostFirst) {
    const { ignored, unignored } = patterns.test(path.slice(prefix.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}
