// `--refactor` on real packages: formatters must pass it, and single-token changes of meaning must not.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { test } from "node:test";
import { check } from "greenproof";
import { corpus, tool } from "./support/corpus.mjs";
import { Project, ROOT } from "./support/project.mjs";

const SEED = process.env.GREENPROOF_SEED ?? "1";
const SPECIFIC = new Set([
  "sign-flip",
  "operator-change",
  "default-drift",
  "constant-change",
  "guard-removed",
  "guard-bypassed",
  "operation-dropped",
  "exception-swallowed",
]);

for (const [formatter, ...args] of [
  ["ruff", "format", "--isolated", "--no-cache", "--line-length=50", "--config=format.quote-style='single'"],
  ["black", "--line-length=140", "--skip-magic-trailing-comma", "--workers=1"],
]) {
  test(`a package reformatted by ${formatter} passes --refactor with no diagnostic`, () => {
    const project = Project.of();
    cpSync(corpus("requests"), project.root, { recursive: true });
    execFileSync(tool(formatter), [...args, "--quiet", project.root]);
    const report = project.report(["check", "--refactor", "--before", corpus("requests")]);
    assert.deepEqual([report.status, report.diagnostics], ["pass", []]);
    assert.ok(report.checked.definitions > 50);
  });
}

test("no single-token change of meaning passes --refactor, and nine in ten get a specific rule", (t) => {
  const kinds = {};
  const passed = [];
  for (const [name, count] of Object.entries({ requests: 350, attrs: 250, rich: 400 })) {
    const folder = corpus(name);
    const paths = readdirSync(folder, { recursive: true }).filter((path) => path.endsWith(".py"));
    const before = Object.fromEntries(
      paths.map((path) => [path.replaceAll(sep, "/"), readFileSync(join(folder, path))]),
    );
    const args = ["-B", join(ROOT, "tests", "oracles", "token_changes.py"), folder, String(count), SEED];
    for (const { path, line, kind, start, end, text } of JSON.parse(execFileSync(tool("python"), args))) {
      const changed = Buffer.concat([before[path].subarray(0, start), Buffer.from(text), before[path].subarray(end)]);
      const { diagnostics } = check({ before, files: { ...before, [path]: changed }, refactor: true });
      const rules = diagnostics.filter((found) => found.severity === "error").map((found) => found.rule);
      const isSpecific = rules.some((rule) => SPECIFIC.has(rule));
      if (!isSpecific && !rules.includes("behaviour-changed")) passed.push(`${path}:${line} ${kind} ${text}`);
      kinds[kind] ??= { changes: 0, specific: 0 };
      kinds[kind].changes += 1;
      kinds[kind].specific += Number(isSpecific);
    }
  }
  for (const [kind, { changes, specific }] of Object.entries(kinds)) {
    t.diagnostic(`${kind}: ${specific} of ${changes} got a specific rule`);
  }
  assert.deepEqual(passed, []);
  assert.ok(Object.values(kinds).reduce((sum, { specific }) => sum + specific, 0) >= 900);
});

test("no careless refactoring that CPython can tell from the original passes --refactor", (t) => {
  const args = ["-B", "-W", "ignore", join(ROOT, "tests", "oracles", "rewrites.py"), "2000", SEED];
  const cases = JSON.parse(execFileSync(tool("python"), args, { maxBuffer: 1 << 26 }));
  const passed = cases.filter(({ before, after }) => {
    const { diagnostics } = check({ before: { "m.py": before }, files: { "m.py": after }, refactor: true });
    return !diagnostics.some(({ rule }) => SPECIFIC.has(rule) || rule === "behaviour-changed");
  });
  const same = cases.filter((one) => one.same).length;
  t.diagnostic(`CPython told ${cases.length - same} apart; of the other ${same}, ${passed.length} passed`);
  assert.deepEqual(
    passed.filter((one) => !one.same),
    [],
  );
  assert.ok(passed.length > same / 3);
});
