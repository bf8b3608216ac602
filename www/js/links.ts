// Share links: `#VIEW/DATA`, where DATA is deflated JSON in base64url. Browsers never send a fragment to the server.

import { strFromU8, strToU8 } from "fflate";
import { archiveOf } from "./archive.js";
import { emit, failed } from "./events.js";
import { addArchive, archiveContents } from "./storage.js";

/** Firefox refuses a URL past 1 MiB. */
const MAX_LINK_LENGTH = 1_000_000;
const MAX_SHARED_BYTES = 8_000_000;
const TOO_LARGE = "it is too large for a link, which holds about 3 MB of code. Download a report instead";

interface Shared {
  /** The application's own JSON, which carries the version. */
  saved: string;
  /** Contents have one character for each byte, so that files in any encoding survive. */
  archives: [id: string, files: [path: string, content: string][]][];
}

export function share(fragment: string, saved: string, archiveIds: string[]): void {
  linkTo(fragment, saved, archiveIds).then(async (url) => {
    const copied = await navigator.clipboard?.writeText(url).then(
      () => true,
      () => false,
    );
    emit({ type: "shared", url, copied: copied === true });
  }, failed("This workspace cannot be shared"));
}

/** Opens the link in the address bar, if there is one, and leaves only the view there. */
export async function followLink(): Promise<void> {
  const [view, data] = location.hash.split("/");
  if (!data) return;
  history.replaceState(null, "", view);
  await read(data).catch(failed("This link cannot be opened"));
}

async function linkTo(fragment: string, saved: string, archiveIds: string[]): Promise<string> {
  const sizes = archiveIds.flatMap((id) => [...archiveContents(id).values()].map((bytes) => bytes.length));
  if (sizes.reduce((sum, size) => sum + size, saved.length) > MAX_SHARED_BYTES) throw new Error(TOO_LARGE);
  const filesOf = (id: string) =>
    [...archiveContents(id)].map(([path, bytes]): [string, string] => [path, strFromU8(bytes, true)]);
  const shared: Shared = { saved, archives: archiveIds.map((id) => [id, filesOf(id)]) };
  const deflated = await pipe(strToU8(JSON.stringify(shared)), new CompressionStream("deflate"));
  const data = btoa(strFromU8(deflated, true)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  if (data.length > MAX_LINK_LENGTH) throw new Error(TOO_LARGE);
  return new URL(`${fragment}/${data}`, location.href).href;
}

async function read(data: string): Promise<void> {
  try {
    const deflated = strToU8(atob(data.replaceAll("-", "+").replaceAll("_", "/")), true);
    const shared: Shared = JSON.parse(strFromU8(await pipe(deflated, new DecompressionStream("deflate"))));
    for (const [id, files] of shared.archives) {
      await addArchive(String(id), archiveOf(new Map(files.map(([path, content]) => [path, strToU8(content, true)]))));
    }
    emit({ type: "link", saved: String(shared.saved) });
  } catch (cause) {
    throw new Error("it is cut short or damaged. Ask for the whole link again", { cause });
  }
}

/** Stops at a size that no link of ours inflates to. */
async function pipe(bytes: Uint8Array, through: CompressionStream | DecompressionStream): Promise<Uint8Array> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > 8 * MAX_SHARED_BYTES) throw new Error(TOO_LARGE);
      output.enqueue(chunk);
    },
  });
  const stream = new Blob([bytes as BlobPart]).stream().pipeThrough(through).pipeThrough(limit);
  return new Uint8Array(await new Response(stream).arrayBuffer());
}
