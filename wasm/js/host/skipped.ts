// Folders that are in a project but not of it, whether or not git ignores them.

export const SKIPPED_FOLDERS: readonly string[] = [
  ".git",
  ".hg",
  ".svn",
  ".eggs",
  ".ipynb_checkpoints",
  ".mypy_cache",
  ".nox",
  ".pytest_cache",
  ".ruff_cache",
  ".tox",
  "__pycache__",
  "__pypackages__",
  "node_modules",
  "site-packages",
];

/** Entries that mark their folder as a virtual environment or a cache. The project's own folder is never skipped. */
export const MARKERS: readonly string[] = ["pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"];

const anyOf = (names: readonly string[]): string => `(?:${names.join("|").replaceAll(".", "\\.")})`;
const IN_SKIPPED_FOLDER = new RegExp(`(?:^|/)${anyOf(SKIPPED_FOLDERS)}/`);
const MARKER = new RegExp(`/${anyOf(MARKERS)}(?:/|$)`);

/** For listings that were not made by a walk. A folder that is skipped in one is skipped in all. */
export function dropSkipped(...listings: Map<string, unknown>[]): void {
  const marked = new Set<string>();
  for (const listing of listings) {
    for (const path of listing.keys()) {
      const at = path.search(MARKER);
      if (at >= 0) marked.add(path.slice(0, at + 1));
    }
  }
  const folders = [...marked];
  for (const listing of listings) {
    for (const path of listing.keys()) {
      if (IN_SKIPPED_FOLDER.test(path) || folders.some((folder) => path.startsWith(folder))) listing.delete(path);
    }
  }
}
