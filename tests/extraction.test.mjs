// `contract show` against CPython: `ast` for what the source says, `inspect` for the constructors it generates.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { corpus, tool } from "./support/corpus.mjs";
import { Project, ROOT } from "./support/project.mjs";

const RECORDS = join(ROOT, "tests", "fixtures", "constructors");

const show = (folder) => new Project(folder).report(["contract", "show"]);

function oracle(script, folders, report) {
  const args = [join(ROOT, "tests", "oracles", script), ...folders];
  return JSON.parse(execFileSync(tool("python"), args, { input: JSON.stringify(report), maxBuffer: 2 ** 30 }));
}

function assertAgrees({ compared, differences }, atLeast) {
  assert.deepEqual(differences, []);
  assert.ok(compared >= atLeast, `only ${compared} compared`);
}

for (const [name, atLeast] of Object.entries({ "django-5.2": 20_000, requests: 400, rich: 1400 })) {
  test(`the API of ${name} is the one that ast finds`, () => {
    assertAgrees(oracle("api.py", [corpus(name)], show(corpus(name))), atLeast);
  });
}

test("generated constructors are those that inspect finds", () => {
  assertAgrees(oracle("constructors.py", [RECORDS, corpus("attrs")], show(RECORDS)), 25);
  assertAgrees(oracle("constructors.py", [corpus("rich")], show(corpus("rich"))), 15);
});

test("the oracles notice a report that is wrong", () => {
  const report = show(corpus("requests"));
  const entry = (name) => report.entries.find(({ symbol }) => symbol === `requests.api.${name}`);
  entry("get").parameters[1].default = "1";
  entry("put").line += 1;
  entry("post").symbol = "requests.api._post";
  report.modules.at(-1).imported_by.pop();
  const { differences } = oracle("api.py", [corpus("requests")], report);
  for (const fault of [
    "get: expected param",
    "put is not defined",
    ".post is not listed",
    "_post is not public",
    "imported_by",
  ]) {
    assert.ok(
      differences.some((difference) => difference.includes(fault)),
      fault,
    );
  }

  const records = show(RECORDS);
  records.entries.find(({ symbol }) => symbol === "records.Pair").parameters.reverse();
  assert.equal(oracle("constructors.py", [RECORDS, corpus("attrs")], records).differences.length, 1);
});
