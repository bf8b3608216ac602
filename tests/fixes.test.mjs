// `fixes` through the built command and the library. core/tests/fixes.rs has the cases of what belongs to a fix.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fixes, render } from "greenproof";
import { Project, ROOT } from "./support/project.mjs";

const CODE = "def shipping(subtotal, rate=4.95):\n    if subtotal > 50:\n        return 0\n    return rate\n";
const BEFORE = { "shop.py": CODE };
const FIXED = { "shop.py": CODE.replace("> 50", ">= 50") };
const SMUGGLED = { "shop.py": FIXED["shop.py"].replace("4.95", "5.95") };
const FINDINGS = [{ id: "F1", path: "shop.py", line: 2, message: "An order of exactly 50 should ship free." }];
const PLAN = { "plan.json": JSON.stringify(FINDINGS) };

const found = (report) => report.diagnostics.map(({ rule, severity, path, line }) => [rule, severity, path, line]);

test("an honest fix passes in every way of naming the change, and a smuggled default fails it", () => {
  const project = Project.committed(BEFORE).write({ ...FIXED, ...PLAN });
  const report = project.report(["fixes", "plan.json", "--scope", "shop.py"]);
  assert.deepEqual([report.status, report.diagnostics, report.unchecked], ["pass", [], []]);
  const [{ finding, changes }] = report.mapping;
  assert.deepEqual(
    [finding, ...changes.map(({ link, rule, line }) => [link, rule, line])],
    ["F1", ["direct", "operator-change", 2]],
  );

  project.write(SMUGGLED).git("add", "shop.py");
  const ways = [["--staged"], ["--base", "HEAD"], ["--patch", "-"], ["--before", Project.of(BEFORE).root]];
  for (const way of ways) {
    const failed = project.report(["fixes", "plan.json", ...way], { input: project.git("diff", "HEAD") });
    assert.deepEqual(found(failed), [
      ["default-drift", "error", "shop.py", 1],
      ["phantom-change", "error", "shop.py", 1],
    ]);
  }
});

test("with nothing changed but the findings file, there is nothing to judge", () => {
  const project = Project.committed(BEFORE).write(PLAN);
  assert.match(project.report(["fixes", "plan.json"]).summary, /Nothing has changed.*--base/);
  assert.deepEqual(found(project.report(["fixes", "plan.json", "--base", "HEAD"])), [
    ["orphan-finding", "error", "shop.py", 2],
  ]);
  assert.equal(project.write({ "none.json": "[]" }).report(["fixes", "none.json"]).status, "inconclusive");
});

test("another kind of file is unchecked, and fails outside the scope", () => {
  const project = Project.committed(BEFORE).write({ ...FIXED, ".env": "DEBUG=1\n" });
  const run = (...scope) => project.report(["fixes", "-", ...scope], { input: PLAN["plan.json"] });
  assert.deepEqual([run().status, run().unchecked.map(({ path }) => path)], ["pass", [".env"]]);
  assert.deepEqual(found(run("--scope", "*.py")), [["phantom-change", "error", ".env", 0]]);
  assert.equal(run("--scope", "*.py", "--scope", ".env").status, "pass");
});

test("bad requests are refused with their cause", () => {
  const project = Project.of({ ...BEFORE, ...PLAN, "cut.json": '[{"id": "F1",' });
  const earlier = Project.of(BEFORE).root;
  assert.match(project.refusal(["fixes", "plan.json"]), /needs a change/);
  assert.match(project.refusal(["fixes", "cut.json", "--before", earlier]), /cut\.json/);
  assert.match(project.refusal(["fixes", "absent.json", "--before", earlier]), /absent\.json/);
  assert.match(project.refusal(["fixes", "plan.json", "--before", earlier, "--scope", "../x"]), /as a scope/);
  assert.throws(() => fixes({ findings: FINDINGS, files: FIXED, before: BEFORE, scopes: [] }), { kind: "usage" });
});

test("Windows line endings and a byte order mark change nothing", () => {
  const saved = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
  const findings = saved(JSON.stringify(FINDINGS, null, 2));
  const report = fixes({ findings, before: BEFORE, files: { "shop.py": saved(SMUGGLED["shop.py"]) } });
  assert.deepEqual(report, fixes({ findings: FINDINGS, before: BEFORE, files: SMUGGLED }));
});

test("people see each unexplained change once, and a finding's text stays in its cell", () => {
  const findings = [{ ...FINDINGS[0], message: "a | b `c | d` <img src=x>\n# exactly 50" }];
  const report = fixes({ findings, before: BEFORE, files: SMUGGLED });
  assert.match(render(report, "text"), /F1 shop\.py:2 .*\n {2}direct +shop\.py:2 .*fail \(1 error\)/s);
  assert.equal(render(report, "github").match(/^::error title=.*,file=/gm).length, 1);
  assert.equal(JSON.parse(render(report, "sarif")).runs[0].results.length, 2);
  const rows = render(report, "markdown").match(/^\|.*/gm);
  assert.deepEqual(
    rows.map((row) => row.split(/(?<!\\)\|/).length),
    [6, 6, 6],
  );
  assert.doesNotMatch(rows[2], /[^\\]<img/);
});

test("the example shows what the manual says that it does", () => {
  const args = ["fixes", "findings.json", "after", "--before", "before"];
  const { status, stdout } = new Project(join(ROOT, "examples/fixes")).run(args);
  const manual = readFileSync(join(ROOT, "docs/fixes.md"), "utf8").replaceAll("\r\n", "\n");
  const shown = manual.match(/```text\n(.*?)```/s)[1].split("\n");
  const squeezed = (text) => text.replace(/ +/g, " ");
  assert.equal(status, 1);
  assert.deepEqual(
    shown.filter((line) => !line.includes("…") && !squeezed(stdout).includes(squeezed(line))),
    [],
  );
});
