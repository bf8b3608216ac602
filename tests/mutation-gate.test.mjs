// `mutation` and `prove` through the command line and the library. The core's tests cover the verdicts.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { mutation, prove, render } from "greenproof";
import { Project, SHOP } from "./support/project.mjs";

const BASELINE = "greenproof-mutation.jsonl";

/** A mutmut result file with these exit codes. */
function meta(...codes) {
  const keys = codes.map((code, index) => [`shop.tax.x_rate__mutmut_${index + 1}`, code]);
  return JSON.stringify({ exit_code_by_key: Object.fromEntries(keys) });
}

const run = (...codes) => ({ "mutants/shop/tax.py.meta": meta(...codes) });
const errors = (report) => report.diagnostics.filter(({ severity }) => severity === "error").map(({ rule }) => rule);

test("a project adopts the gate, excuses a timeout, and is held to its baseline", () => {
  const project = Project.of({ ...run(1, 1, 0, -24), ".gitignore": "mutants/\n", "mutants/mutmut-stats.json": "{}" });
  const first = project.report(["mutation", "mutants"]);
  assert.deepEqual([first.score, first.claimed_score], [50, 75]);
  assert.match(project.refusal(["mutation", "mutants", "--save-baseline"]), /cannot be saved as a baseline/);
  assert.ok(!existsSync(project.path(BASELINE)));

  const { symbol: id } = first.diagnostics.find(({ severity }) => severity === "note");
  assert.match(project.refusal(["mutation", "mutants", "--excuse", id, "--excuse", id]), /one at a time/);
  project.report(["mutation", "mutants", "--excuse", id, "--reason", "the loop never ends"]);
  assert.equal(project.report(["mutation", "mutants", "--save-baseline"]).status, "pass");
  assert.match(
    project.run(["mutation", "mutants"]).stdout,
    /Honest score +50%\nTool's score +75% \(mutmut\).*never ends/s,
  );

  const saved = readFileSync(project.path(BASELINE), "utf8");
  project.write(run(1, 0, 0, -24));
  assert.deepEqual(errors(project.report(["mutation", "mutants"])).sort(), ["kills-collapsed", "surviving-mutant"]);
  assert.match(project.refusal(["mutation", "mutants", "--save-baseline"]), /would loosen/);
  assert.equal(readFileSync(project.path(BASELINE), "utf8"), saved);
});

test("an earlier run's folder is a baseline, and is never written to", () => {
  const project = Project.of({ ...run(1, 0), "old/tax.py.meta": meta(1, 0) });
  assert.equal(project.report(["mutation", "mutants", "--baseline", "old"]).status, "pass");
  assert.match(project.refusal(["mutation", "mutants", "--baseline", "old", "--save-baseline"]), /never written to/);
});

test("a missing report or baseline is an error, never a pass", () => {
  const project = Project.of({ ...run(1), "logs/out.txt": "" });
  assert.match(project.refusal(["mutation", "mutants", "gone.json"]), /cannot read gone.json/);
  assert.match(project.refusal(["mutation", "logs"]), /holds no mutation report/);
  assert.match(project.refusal(["mutation", "mutants", "--baseline", "gone.jsonl"]), /cannot read gone.jsonl/);
  assert.equal(project.report(["mutation", "-"], { input: meta(1) }).status, "pass");
});

test("the library judges, saves and renders", () => {
  const reports = run(1, 0);
  assert.deepEqual(errors(mutation({ reports })), ["surviving-mutant"]);
  const { baseline } = mutation({ reports, save: true });
  assert.equal(mutation({ reports, baseline }).status, "pass");
  assert.equal(mutation({ reports, baseline: new Map(Object.entries(reports)) }).status, "pass");
  assert.match(render(mutation({ reports }), "markdown"), /\*\*Honest score:\*\* 50%/);
  assert.throws(() => mutation({ reports: "{}" }), { kind: "usage" });
  assert.throws(() => mutation({ reports: { "a.xml": "<a>".repeat(100_000) + "</a>".repeat(100_000) } }), {
    kind: "input",
  });
});

test("prove leaves the project alone, and fails once a gate is off", () => {
  const project = Project.committed(SHOP);
  assert.equal(project.report(["prove"]).status, "pass");
  assert.equal(project.git("status", "--porcelain"), "");
  const files = { ...SHOP, "greenproof.toml": 'severity.broken-call = "off"\n' };
  assert.match(project.write(files).run(["prove"]).stdout, /^disabled +check +broken-call +it is set to `off`$/m);
  assert.deepEqual(errors(prove({ files })), ["gate-unproven"]);
  assert.match(project.refusal(["prove", "--harness", "true"]), /give both/);
  assert.match(project.refusal(["prove", "--harness", "true", "--report", "../r.json"]), /must be inside/);
});
