// One state of a folder, as a list of paths and where the bytes of each are.

import type { HostTree } from "#wasm";
import { GreenproofError } from "../error.js";
import type { Blobs } from "./blobs.js";
import type { Folder } from "./disk.js";

export type Entry =
  | { kind: "file" }
  | { kind: "blob"; id: string }
  /** Another name for the file at `target`. */
  | { kind: "link"; target: string }
  /** Another project, listed as one file so that a change of its commit is seen. */
  | { kind: "submodule"; id: string };

export type Listing = Map<string, Entry>;

export const FILE: Entry = { kind: "file" };

const MAX_LINK_HOPS = 16;

export function linkOnDisk(folder: Folder, path: string): Entry | undefined {
  const text = folder.linkText(path);
  return text === undefined ? undefined : { kind: "link", target: folder.linkTarget(path, text) };
}

/** Drops the links that lead to no listed file: loops, folders, and whatever is outside. */
export function treeOf(folder: Folder, listing: Listing, blobs?: Blobs): HostTree {
  const unfollowed = linksIn(listing).filter((path) => !follow(listing, path));
  for (const path of unfollowed) listing.delete(path);
  // Python may still import one, so its bare name stays, as a submodule's does.
  const names = unfollowed
    .map((path) => path.replace(/\.py$/, ""))
    .filter((name) => !listing.has(name) && !/\.[^/]*$/.test(name));
  return {
    name: folder.name,
    paths: [...listing.keys(), ...names].join("\0"),
    read(given: string): Uint8Array {
      const [path, entry] = follow(listing, given) ?? [given];
      if (entry?.kind === "file") return folder.readBriefly(path);
      if (entry?.kind === "blob" && blobs) return blobs.read(path, entry.id);
      if (entry?.kind === "submodule") return Buffer.from(entry.id);
      if (names.includes(path)) return new Uint8Array();
      throw new GreenproofError("input", `${path}: no such file`);
    },
    ...(folder.stamps && {
      version(given: string): string | undefined {
        const [path, entry] = follow(listing, given) ?? [given];
        return entry && "id" in entry ? entry.id : folder.stamps?.of(path);
      },
    }),
  };
}

/** What a link holds changes with its target. */
export function linksIn(...listings: Listing[]): string[] {
  return listings.flatMap((listing) => [...listing].filter(([, entry]) => entry.kind === "link").map(([path]) => path));
}

function follow(listing: Listing, start: string): [string, Entry] | undefined {
  let path = start;
  for (let hops = 0; hops < MAX_LINK_HOPS; hops++) {
    const entry = listing.get(path);
    if (entry?.kind !== "link") return entry && [path, entry];
    path = entry.target;
  }
  return undefined;
}
