// Large code goes through every gate, and input past a limit is refused by name, under caps on CPU time and memory.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { BRANCHING, DEEP, flipped, LONG, times, WIDE } from "../support/large.mjs";
import { CLI, ENV, Project } from "../support/project.mjs";

const ONE_GIB = "--wasm-max-mem-pages=16384";

function capped(project, command, seconds) {
  const args = [process.execPath, ONE_GIB, CLI, ...command.split(" "), "--format", "json"];
  const options = { cwd: project.root, env: ENV, encoding: "utf8", maxBuffer: 2 ** 30 };
  const { signal, stdout, stderr } = spawnSync(
    "sh",
    ["-c", `ulimit -t ${seconds} && exec "$@"`, "sh", ...args],
    options,
  );
  assert.equal(signal, null, `${command} ran out of time`);
  return stdout ? JSON.parse(stdout) : stderr;
}

describe("generated code", () => {
  const sized = (shapes, size) => Object.entries(shapes).map(([name, make]) => [name, make(size)]);
  const { functions, constants, imports, ...otherLong } = LONG;
  const shapes = [
    ...sized({ functions, constants, imports }, 50_000),
    ...sized(otherLong, 1500),
    ...sized(BRANCHING, 900),
    ...sized(WIDE, 2000),
    ...sized(DEEP, 95),
  ].map(([name, source]) => [`${name.replaceAll(" ", "_")}_.py`, source]);
  const paths = shapes.map(([path]) => path).sort();
  const project = Project.of(flipped(shapes));
  const run = (command) => capped(project, command, 90);
  const pathsOf = (items) => [...new Set(items.map(({ path }) => path))].sort();

  test("is audited, and its one edit is found", () => {
    const { diagnostics, unchecked } = run("check after --before before --all --refactor");
    assert.deepEqual([pathsOf(diagnostics), unchecked], [paths, []]);
    assert.equal(diagnostics.length, paths.length);
  });

  test("has its findings judged and their fixes traced", () => {
    const { verdicts } = run("findings review.txt after --before before");
    assert.equal(verdicts.filter(({ reason }) => reason === "symbol-exists").length, paths.length);
    assert.equal(run("fixes review.txt after --before before").mapping.length, verdicts.length);
  });

  test("gets a contract that it keeps", () => {
    assert.equal(run("contract write after").status, "pass");
    assert.equal(run("contract verify after").modules.filter(({ consistent }) => consistent).length, paths.length);
  });

  test("gets mutants", () => {
    // No mutant is in the last shard, so no test is run.
    assert.deepEqual(run("mutate after --all --shard 9999999/9999999 --report mutants.json").unchecked, []);
    assert.ok(JSON.parse(readFileSync(project.path("mutants.json"))).files);
  });
});

const MANY = 100_000;
const many = (text) => text.repeat(MANY);

test("Python past a limit is named, and the rest is checked", () => {
  const nested = ["-", "lambda: ", "a if b else "].map((prefix) => `x = ${prefix.repeat(10_000)}1\n`);
  const project = Project.of({
    ...Object.fromEntries(nested.map((source, index) => [`deep${index}.py`, source])),
    "chain.py": `x = a${".b()".repeat(10_000)}\n`,
    "huge.py": "#".repeat(33 << 20),
    "brackets.py": many("("),
    "indents.py": times(101, (depth) => `${" ".repeat(depth)}if x:`),
  });
  const { diagnostics, unchecked } = capped(project, "check", 20);
  const limits = (items) => items.map((item) => [item.path, (item.message ?? item.reason).match(/\d+/)[0]].join(" "));
  assert.deepEqual(limits(diagnostics), ["brackets.py 200", "indents.py 100"]);
  assert.deepEqual(limits(unchecked), ["chain.py 400", "deep0.py 400", "deep1.py 400", "deep2.py 400", "huge.py 32"]);
});

test("a statement that repeats a part past the limit is named", () => {
  const project = Project.of({
    "branches.py": BRANCHING["elif that assigns"](50_000),
    "cases.py": BRANCHING.cases(5001),
    "decorators.py": WIDE.decorators(50_000),
    "fits.py": WIDE.decorators(5000),
    "loops.py": `x = [1 ${"for a in b ".repeat(50_000)}]\n`,
    "parameters.py": WIDE.parameters(50_000),
    "targets.py": WIDE.targets(50_000),
  });
  const { unchecked } = capped(project, "check", 10);
  const parts = unchecked.map(({ reason }) => reason.match(/more (\w+) than the limit of 5000/)[1]);
  assert.deepEqual(parts, ["branches", "branches", "decorators", "loops", "parameters", "targets"]);
});

test("a function of 50,000 statements is checked, and a finding on it is undecided by name", () => {
  const shapes = ["calls", "temporaries", "updates"].map((name) => [`${name}.py`, LONG[name](50_000)]);
  const project = Project.of(flipped([...shapes, ["subclasses.py", WIDE.subclasses(20_000)]]));
  const { diagnostics } = capped(project, "check after --before before --all --refactor", 30);
  assert.deepEqual(
    diagnostics.map(({ path }) => path),
    ["calls.py", "subclasses.py", "temporaries.py", "updates.py"],
  );
  const { verdicts } = capped(project, "findings review.txt after --before before", 30);
  assert.equal(verdicts.filter(({ explanation }) => explanation.includes("limit of 128 KiB")).length, 12);
});

test("a bomb is refused by name", () => {
  const entities = times(40, (n) => `<!ENTITY a${n + 1} "&a${n};&a${n};">`);
  const namespaces = times(30_000, (n) => `xmlns:a${n}="${n}"`, " ");
  for (const [command, name, text, cause] of [
    ["mutation in", "in", `<!DOCTYPE m [<!ENTITY a0 "ha">${entities}]><mutations>&a40;</mutations>`, /DTD/],
    ["mutation in", "in", `<mutations ${namespaces}>${many('<a xmlns:z="z"/>')}</mutations>`, /limit of 4000/],
    ["mutation in", "in", many("["), /recursion limit/],
    ["findings in", "in", many("["), /recursion limit/],
    ["findings in", "in", `key_issues_to_review: ${many("[")}`, /recursion limit/],
    ["findings in", "in", many("a.py:1: Slow.\n"), /50,?000/],
    ["cite --batch in", "in", many("["), /recursion limit/],
    ["check", "greenproof.toml", `exclude = ${many("[")}`, /recursion depth/],
    ["check --patch in", "in", "--- a/a.py\n+++ b/a.py\n@@ -1,4000000000 +1 @@\n-x\n+y\n", /hunk header/],
  ]) {
    assert.match(capped(Project.of({ "a.py": "", [name]: text }), command, 10), cause);
  }
});

test("input that is merely long or deep gets its answer", () => {
  const aliases = times(40, (n) => `  a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`);
  for (const [command, name, text, status] of [
    ["findings in", "in", `review:\n  a0: &a0 [x]\n${aliases}\n  key_issues_to_review: [*a40]\n`, "inconclusive"],
    ["findings in", "in", `a.py:1: ${"f is not defined and ".repeat(10_000)}`, "inconclusive"],
    ["mutation in", "in", `<mutations>${many("<a>")}${many("</a>")}</mutations>`, "inconclusive"],
    ["cite in --repo .", "in", `${many(">")} It is up [1].`, "fail"],
    ["contract verify", "INTERFACE.md", `${many(">")} \`g(x)\``, "fail"],
    ["check", "greenproof.toml", `exclude = [${times(20_000, (n) => `"b${n}*"`, ",")}]`, "pass"],
  ]) {
    assert.equal(capped(Project.of({ "a.py": "def f(x): ...\n", [name]: text }), command, 20).status, status, command);
  }
});
