// Keeps work in IndexedDB, one entry for each workspace, so that two tabs do not overwrite each other's.

import { createStore, del, delMany, entries, set, setMany } from "idb-keyval";
import { type Archive, type Contents, contentsOf } from "./archive.js";
import { emit, failed } from "./events.js";

const ARCHIVE = "archive-1:";
const NOT_SAVED = "Your work cannot be saved in this browser, and will not survive a reload";

/** Named after the site's path, because the projects of one GitHub Pages account share an origin. */
const NAME = `greenproof ${new URL(".", location.href).pathname}`;
const JOURNAL = `${NAME} journal-1`;
const store = createStore(NAME, "work");
const otherTabs = new BroadcastChannel(NAME);
const archives = new Map<string, Archive>();
const contents = new Map<string, Contents>();
const archiveWrites = new Map<string, "started" | "done" | "failed">();
/** Writes that IndexedDB has not confirmed yet; `null` deletes. Closing the page would abort them. */
const unconfirmed = new Map<string, string | null>();
let hasComplained = false;

/** The application's saved entries, by key. The archives that they use are announced; the others are deleted. */
export async function restore(): Promise<Record<string, string>> {
  const all = await replayJournal()
    .then(() => entries<string, string | Archive>(store))
    .catch((cause) => void complain(cause));
  const saved = (all ?? []).filter((entry): entry is [string, string] => typeof entry[1] === "string");
  const unused: string[] = [];
  for (const [key, archive] of all ?? []) {
    if (!key.startsWith(ARCHIVE) || typeof archive === "string") continue;
    const id = key.slice(ARCHIVE.length);
    if (saved.some(([, json]) => json.includes(id))) {
      await addArchive(id, archive).catch(failed("A saved project cannot be read"));
      archiveWrites.set(id, "done");
    } else unused.push(key);
  }
  if (unused.length > 0) delMany(unused, store).catch(complain);
  otherTabs.postMessage(unused.map((key) => key.slice(ARCHIVE.length)));
  otherTabs.onmessage = ({ data }: MessageEvent<string | string[]>) => {
    if (typeof data === "string") emit({ type: "elsewhere", saved: data });
    // A tab that starts deletes the archives that no entry uses, and Undo here may need one again.
    else for (const id of data) archiveWrites.delete(id);
  };
  addEventListener(
    "pagehide",
    () => unconfirmed.size > 0 && localStorage.setItem(JOURNAL, JSON.stringify([...unconfirmed])),
  );
  // Back from the browser's page cache, the writes go on, and the journal would later undo newer ones.
  addEventListener("pageshow", ({ persisted }) => persisted && localStorage.removeItem(JOURNAL));
  return Object.fromEntries(saved);
}

export function save(key: string, json: string, usedArchives: string[]): void {
  otherTabs.postMessage(json);
  if (usedArchives.some((id) => archiveWrites.get(id) === "failed")) return;
  const fresh = usedArchives.filter((id) => !archiveWrites.has(id));
  const mark = (state: "started" | "done" | "failed") => {
    for (const id of fresh) archiveWrites.set(id, state);
  };
  mark("started");
  // In one transaction, so that an entry is never there without its archives.
  const written = setMany(
    [[key, json], ...fresh.map((id): [string, unknown] => [ARCHIVE + id, archives.get(id)])],
    store,
  );
  written.then(
    () => mark("done"),
    () => mark("failed"),
  );
  if (usedArchives.every((id) => archiveWrites.get(id) === "done")) track(key, json, written);
  else written.catch(complain);
}

export function forget(key: string): void {
  track(key, null, del(key, store));
}

export async function addArchive(id: string, archive: Archive): Promise<void> {
  if (archives.has(id)) return;
  contents.set(id, await contentsOf(archive));
  archives.set(id, archive);
  emit({ type: "archive", id, listing: Object.fromEntries(archive.files.map(({ path, digest }) => [path, digest])) });
}

export function findArchive(id: string): Archive | undefined {
  return archives.get(id);
}

export function archiveContents(id: string): Contents {
  return contents.get(id) ?? new Map();
}

export function readArchived(id: string, path: string): Uint8Array {
  return archiveContents(id).get(path) ?? new Uint8Array();
}

export function newId(): string {
  return [...crypto.getRandomValues(new Uint32Array(3))].map((part) => part.toString(36)).join("");
}

function track(key: string, json: string | null, write: Promise<void>): void {
  unconfirmed.set(key, json);
  write.then(() => unconfirmed.get(key) === json && unconfirmed.delete(key), complain);
}

/** What the last page could not finish writing, it left in localStorage, which is synchronous. */
async function replayJournal(): Promise<void> {
  const writes: [string, string | null][] = JSON.parse(localStorage.getItem(JOURNAL) ?? "[]");
  await Promise.all(writes.map(([key, json]) => (json === null ? del(key, store) : set(key, json, store))));
  localStorage.removeItem(JOURNAL);
}

function complain(cause: unknown): void {
  if (!hasComplained) failed(NOT_SAVED)(cause);
  hasComplained = true;
}
