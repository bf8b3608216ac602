// The parser against CPython's: both accept the same files, and read each expression alike.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { corpus, tool } from "./support/corpus.mjs";
import { Project, ROOT } from "./support/project.mjs";

const BUILD = ["build", "--quiet", "--package=greenproof-core", "--example=syntax", "--message-format=json"];
const messages = execFileSync("cargo", BUILD, { cwd: ROOT, encoding: "utf8", maxBuffer: 2 ** 30 })
  .trim()
  .split("\n");
const PARSER = messages.map((line) => JSON.parse(line)).findLast(({ executable }) => executable).executable;

function compare(parser, ...args) {
  const oracle = join(ROOT, "tests", "oracles", "syntax.py");
  return spawnSync(tool("python"), ["-B", oracle, parser, ...args], { encoding: "utf8" }).stdout;
}

test("real packages are read as CPython reads them", () => {
  assert.match(compare(PARSER, corpus("rich"), corpus("attrs"), corpus("requests")), /^\d{3} files, 0 disagreements/);
});

test("damaged functions are rejected when CPython rejects them, and only then", () => {
  assert.match(compare(PARSER, "--damage=3000", corpus("rich")), /^3000 files, 0 disagreements/);
});

test("the oracle notices a parser that accepts anything", () => {
  const script = `#!/bin/sh\nwhile read -r path; do echo '{"error": null, "expressions": []}'; done\n`;
  const project = Project.of({ lenient: script, "code/old.py": "print 'x'\n", "code/sum.py": "a + b\n" });
  chmodSync(project.path("lenient"), 0o755);
  const said = compare(project.path("lenient"), project.path("code"));
  assert.match(said, /old\.py: accepted, but CPython says.*sum\.py: 0 expressions, not 1.*2 disagreements/s);
});

test("what parses but does not compile is a syntax error, and its lookalikes are not", () => {
  // One file a line, after its mark: ¶ is a line's end, and § a byte order mark.
  const cases = readFileSync(join(ROOT, "core", "python", "tests", "compiled.txt"), "utf8")
    .trim()
    .split("\n");
  const source = (text) => `${text.slice(2).replaceAll("¶", "\n").replace("§", "\ufeff")}\n`;
  const project = Project.of(Object.fromEntries(cases.map((text, index) => [`${index}.py`, source(text)])));
  assert.match(compare(PARSER, "--compile", project.root), new RegExp(`^${cases.length} files, 0 disagreements`));
});

test("random scopes, jumps and patterns compile when CPython compiles them, and only then", () => {
  const { root } = Project.of();
  execFileSync(tool("python"), ["-B", join(ROOT, "tests", "oracles", "programs.py"), "4000", root]);
  assert.match(compare(PARSER, "--compile", root), /^4000 files, 0 disagreements/);
});
