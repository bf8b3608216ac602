import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { findings, render, traps } from "greenproof";
import { corpus, tool } from "./support/corpus.mjs";
import { ENV, Project } from "./support/project.mjs";

const OLD = { "shop/old.py": "def stale():\n    return gone\n" };
const NEW = { "shop/pay.py": "import os\n\n\ndef pay(amount):\n    os.sync()\n    return amount * RATE\n" };
const REVIEW = [
  { path: "shop/pay.py", line: 6, message: "`RATE` is not defined." },
  { path: "shop/pay.py", line: 5, message: "`os` is not imported." },
  { path: "shop/old.py", line: 2, message: "`gone` is not defined." },
  { path: "shop/pay.py", line: 5, message: "Syncing on every payment is slow." },
];
const reasons = (report) => report.verdicts.map(({ reason }) => reason);
const read = (project, path) => readFileSync(project.path(path), "utf8");

test("six findings on the first scenario become one fault, and `fixes` accepts its one-line fix", () => {
  const project = Project.of();
  project.report(["traps", "t", "--example"]);
  const args = ["findings", "t/review.json", "t/after", "--patch", "t/change.diff", "--plan", "plan.json"];
  const report = project.report(args);
  const expected = ["unguarded", "guarded", "validated-upstream", "key-defined", "unguarded", "no-such-code"];
  assert.deepEqual(reasons(report), expected);
  assert.equal(report.verdicts[4].duplicate_of, "F1");
  assert.deepEqual(JSON.parse(read(project, "plan.json")), report.plan);
  assert.deepEqual(
    report.plan.map(({ id, line }) => [id, line]),
    [["F1", 9]],
  );

  const python = (code) => {
    const options = { cwd: project.path("t/after"), encoding: "utf8" };
    return execFileSync(process.env.GREENPROOF_PYTHON ?? "python3", ["-B", "-c", code], options).trim();
  };
  const size = "import sizer, test_sizer as t; t.test_a_position_is_opened(); print(sizer.position_size(8, 1, 1, 1))";
  assert.equal(python(size), "800.0", "the scenario's own test passes on the bug");
  execFileSync("git", ["apply", "../fix.diff"], { cwd: project.path("t/after"), env: ENV });
  assert.equal(python(size), "8.0");
  assert.equal(project.report(["fixes", "plan.json", "t/after", "--patch", "t/fix.diff"]).status, "pass");
  assert.equal(project.report(["findings", "plan.json", "t/after"]).status, "pass");
});

test("traps keeps the answers from the reviewer, overwrites nothing, and scores a review", () => {
  const project = Project.of();
  const written = project.report(["traps"]);
  assert.deepEqual(written, traps());
  assert.equal(existsSync(project.path("greenproof-traps/review.json")), false);
  assert.match(project.refusal(["traps"]), /not empty/);
  assert.match(project.refusal(["traps", "x", "--scenario", "sizr"]), /did you mean `sizer`/);
  assert.equal(existsSync(project.path("x")), false);

  const input = "sizer.py:9: Basis points are divided by 100.\n";
  assert.equal(project.report(["traps", "--score", "-"], { input }).status, "pass");
  const bitten = traps({ findings: `${input}sizer.py:18: Division by zero.` });
  assert.deepEqual([bitten.status, bitten.score.precision], ["fail", 0.5]);
});

test("the library returns, and render prints, what the command does", () => {
  const project = Project.of({ ...OLD, ...NEW });
  const args = ["findings", "-", "--before", Project.of(OLD).root];
  const input = JSON.stringify(REVIEW);
  const report = findings({ findings: REVIEW, files: { ...OLD, ...NEW }, before: OLD });
  assert.deepEqual(reasons(report), ["fact", "symbol-exists", "pre-existing", "unproven"]);
  for (const format of ["text", "json", "markdown", "sarif", "github"]) {
    assert.equal(render(report, format), project.run([...args, "--format", format], { input }).stdout);
  }
  assert.throws(() => findings({ files: NEW }), { kind: "usage" });
});

test("a branch is judged against its base, and a clean tree as a whole", () => {
  const project = Project.committed(OLD).commit(NEW);
  project.write({ "review.json": JSON.stringify(REVIEW) });
  assert.equal(reasons(project.report(["findings", "review.json"]))[2], "fact");
  const report = project.report(["findings", "review.json", "--base", "HEAD~", "--filtered", "review.json"]);
  assert.equal(reasons(report)[2], "pre-existing");
  assert.deepEqual(
    JSON.parse(read(project, "review.json")).map(({ message }) => message),
    [REVIEW[0].message, `[pre-existing] ${REVIEW[2].message}`, REVIEW[3].message],
  );
});

test("a decision is saved, and holds where git ignores its file", () => {
  const project = Project.committed({ ...NEW, ".gitignore": "*.jsonl\n" });
  const run = (...flags) => project.report(["findings", "-", ...flags], { input: JSON.stringify([REVIEW[3]]) });
  assert.equal(run().status, "inconclusive");
  assert.equal(run("--undecided", "drop").status, "pass");
  assert.equal(run("--dismiss", "F1").status, "pass");
  assert.match(read(project, "greenproof-decisions.jsonl"), /^\{"greenproof_decisions":1\}\n.*dismissed/);
  assert.equal(run().status, "pass");
  assert.equal(run("--accept", "F1").plan.length, 1);
  assert.equal(run().status, "fail");
});

test("in a subfolder, findings about the rest of the repository are not refuted", () => {
  const project = Project.committed({ "api/shop/pay.py": NEW["shop/pay.py"], "web/app.py": "x = y\n" });
  const input = [
    "api/shop/pay.py:6: `RATE` is not defined.",
    `${project.path("api/shop/pay.py")}:6: \`RATE\` is not defined.`,
    "web/app.py:1: `y` is not defined.",
    "api/shop/ghost.py:1: `y` is not defined.",
  ].map((line) => ({ path: line.split(":")[0], line: line.split(":")[1], message: line.split(": ")[1] }));
  const report = project.report(["findings", "-", "api"], { input: JSON.stringify(input) });
  assert.deepEqual(reasons(report), ["fact", "fact", "unproven", "no-such-code"]);
});

test("a reviewer's text cannot act on a terminal, a page or a workflow", () => {
  const message = "`os` is not imported \x1b[2J<img src=x> @team\n::error::x";
  const report = findings({ findings: [REVIEW[1], REVIEW[3]].map((one) => ({ ...one, message })), files: NEW });
  assert.ok(!render(report, "text").includes("\x1b"));
  assert.doesNotMatch(render(report, "markdown"), /[^\\]<img|@team/);
  assert.doesNotMatch(render(report, "github"), /^::error::x/m);
});

test("none of ruff's findings of unused and undefined names in real packages is refuted", () => {
  const cwd = corpus("django-5.2");
  const args = ["check", "--isolated", "--no-cache", "--ignore-noqa", "--exit-zero", "--select=F821,F841,ARG001,B007"];
  for (const format of ["sarif", "rdjson", "concise"]) {
    const input = execFileSync(tool("ruff"), [...args, `--output-format=${format}`, "django/db"], { cwd });
    const { checked, verdicts } = Project.of().report(["findings", "-", cwd, "--all"], { input });
    assert.deepEqual(
      verdicts.filter(({ verdict }) => verdict === "refuted"),
      [],
    );
    assert.ok(checked.confirmed >= 10, format);
  }
});
