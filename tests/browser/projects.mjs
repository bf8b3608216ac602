// Projects to open in the page.
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import { zipSync } from "fflate";
import { Project } from "../support/project.mjs";

export const SOUND = {
  "shop/__init__.py": "",
  "shop/cart.py": "from shop.tax import add_tax\n\n\ndef total(net):\n    return add_tax(net, rate=0.1)\n",
  "shop/tax.py": "def add_tax(net, rate): ...\n",
};
export const BROKEN = { ...SOUND, "shop/tax.py": "def add_tax(net, vat): ...\n" };

/** The path of a new zip of `files`. */
export function zipOf(files, name = "project.zip") {
  const bytes = (content) => (typeof content === "string" ? Buffer.from(content) : content);
  const entries = Object.entries(files).map(([path, content]) => [path, bytes(content)]);
  return Project.of({ [name]: zipSync(Object.fromEntries(entries), { level: 1 }) }).path(name);
}

/** Makes a zip of one file claim that it unpacks to ten bytes. */
export function understated(path) {
  const bytes = readFileSync(path);
  bytes.writeUInt32LE(10, bytes.lastIndexOf("PK\x01\x02") + 24);
  writeFileSync(path, bytes);
  return path;
}

/** Alters one byte of a file that is stored without compression. */
export function corruptedZip() {
  const bytes = Buffer.from(zipSync({ "a.py": Buffer.from("rate = 1\n") }, { level: 0 }));
  bytes.write("7", bytes.indexOf("rate = ") + 7);
  return Project.of({ "a.zip": bytes }).path("a.zip");
}

export function filesIn(folder) {
  const paths = readdirSync(folder, { recursive: true }).filter((path) => statSync(join(folder, path)).isFile());
  return Object.fromEntries(paths.map((path) => [path.replaceAll(sep, "/"), readFileSync(join(folder, path))]));
}
