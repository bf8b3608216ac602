// Callers' plain objects, checked and made ready for WebAssembly.

import type { HostFile, HostTree } from "#wasm";
import { GreenproofError } from "./error.js";

/** A misspelt field would otherwise be left out in silence, and a different question answered. */
export function fieldsOf<T extends object>(request: T, known: readonly (keyof T & string)[]): T {
  const expected = `expected an object with the fields ${known.join(", ")}`;
  if (typeof request !== "object" || request === null) throw new GreenproofError("usage", expected);
  const unknown = Object.keys(request).find((field) => !(known as readonly string[]).includes(field));
  if (unknown !== undefined) throw new GreenproofError("usage", `unknown field \`${unknown}\`: ${expected}`);
  return request;
}

export function treeOf(field: string, files: unknown): HostTree {
  if (typeof files !== "object" || files === null || Array.isArray(files)) {
    throw new GreenproofError("usage", `\`${field}\` must be an object or a Map of path to text or bytes`);
  }
  const contents = new Map<string, unknown>();
  for (const [given, content] of files instanceof Map ? files : Object.entries(files)) {
    const path = relativePath(field, String(given));
    if (contents.has(path)) throw new GreenproofError("usage", `\`${field}\` gives ${path} twice`);
    contents.set(path, typeof content === "string" ? content : bytesOf(`${path} in \`${field}\``, content));
  }
  return { name: "package", paths: [...contents.keys()].join("\0"), read: (path) => bytesOf(path, contents.get(path)) };
}

/** Files that are not of the project, so a name need not be a relative path. */
export function namedFiles(field: string, files: unknown): HostFile[] {
  if (typeof files !== "object" || files === null || Array.isArray(files) || ArrayBuffer.isView(files)) {
    throw new GreenproofError("usage", `\`${field}\` must be an object or a Map of name to text or bytes`);
  }
  const entries = files instanceof Map ? [...files] : Object.entries(files);
  return entries.map(([name, content]) => ({ name: String(name), bytes: bytesOf(`${name} in \`${field}\``, content) }));
}

export function bytesOf(name: string, content: unknown): Uint8Array {
  if (typeof content === "string") return new TextEncoder().encode(content);
  if (ArrayBuffer.isView(content)) return new Uint8Array(content.buffer, content.byteOffset, content.byteLength);
  throw new GreenproofError("usage", `${name} must be a string or a Uint8Array`);
}

function relativePath(field: string, given: string): string {
  const path = given.replaceAll("\\", "/").replace(/^\.\//, "");
  if (path.includes("\0") || path.split("/").some((part) => part === "" || part === "." || part === "..")) {
    throw new GreenproofError("usage", `${JSON.stringify(given)} in \`${field}\` is not a path such as "shop/tax.py"`);
  }
  return path;
}
