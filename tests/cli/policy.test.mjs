// `baseline`, `explain` and `exclude`, from the command line and the library.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { baselinePrune, baselineUpdate, check, explain, initProject, render } from "../../dist/index.js";
import { ENV, INVALID, Project } from "../support/project.mjs";

const BASELINE = "greenproof-baseline.jsonl";
const FILES = { "pay.py": "def pay(amount): ...\n", "a.py": "from pay import pay\npay()\n" };

test("baseline update and prune save what the library returns", () => {
  const project = Project.of(FILES);
  assert.equal(project.report(["check"]).status, "fail");
  assert.deepEqual(project.report(["baseline", "update"]), baselineUpdate({ files: FILES }));
  assert.equal(project.report(["check"]).checked.baselined, 1);
  const text = readFileSync(project.path(BASELINE), "utf8");
  assert.equal(initProject({ files: FILES, contracts: false }).files[0].text, text);
  const mended = { ...FILES, "a.py": "", [BASELINE]: text };
  assert.deepEqual(project.write(mended).report(["baseline", "prune"]), baselinePrune({ files: mended }));
  assert.equal(readFileSync(project.path(BASELINE), "utf8"), '{"greenproof_baseline":1}\n');
  assert.deepEqual(readdirSync(project.root).sort(), ["a.py", BASELINE, "pay.py"]);
});

test("a newer or damaged baseline is never overwritten", () => {
  for (const text of ['{"greenproof_baseline":2}\n', '{"greenproof_baseline":1}\n{"ru']) {
    const project = Project.of({ ...FILES, [BASELINE]: text });
    for (const args of [["baseline", "update"], ["baseline", "prune"], ["init"]]) {
      assert.match(project.refusal(args), /upgrade Greenproof|jsonl:2: this line is not an entry/);
    }
    assert.equal(readFileSync(project.path(BASELINE), "utf8"), text);
  }
});

test("explain lists the rules, describes one, and corrects a name", () => {
  const project = Project.of();
  assert.match(project.run(["explain"]).stdout, /^stale-mock +error +\S/m);
  const { stdout, status } = project.run(["explain", "broken-call"]);
  assert.deepEqual([stdout, status], [render(explain("broken-call")), 0]);
  assert.match(stdout, /^Reported:.*^Not reported:/ms);
  assert.match(project.refusal(["explain", "stale-mocks"]), /did you mean `stale-mock`\?/);
});

test("exclude agrees with git on which files a list of patterns matches", () => {
  const folders = ["", "a/", "b/", "a/b/", "a/b/a/", "a b/é/", ".x/", "b/x.py/"];
  const paths = folders.flatMap((folder) => ["m.py", "m_pb2.py", "!n.py"].map((name) => folder + name));
  const pool = "a a/ /a a/b a/* a/** **/b a/**/m.py *.py *_pb2.py m.py /m.py */m.py x.py/ [ab] [!a] ? é .* **/a/*.py";
  const patterns = [...pool.split(" "), "a b/", "\\!n.py"];
  const files = Object.fromEntries(paths.map((path) => [path, INVALID]));
  const project = Project.of(files);
  project.git("init");
  let seed = 1;
  const pick = (count) => {
    seed = (seed * 48271) % 2147483647;
    return seed % count;
  };
  const drawn = () => [0, 1, 2].map(() => (pick(3) === 0 ? "!" : "") + patterns[pick(patterns.length)]);
  for (const list of [...patterns.map((pattern) => [pattern]), ...Array.from({ length: 60 }, drawn)]) {
    project.write({ ".git/info/exclude": list.join("\n") });
    const kept = spawnSync("git", ["ls-files", "-zo", "--exclude-standard"], { cwd: project.root, env: ENV });
    const report = check({ files: { ...files, "greenproof.toml": `exclude = ${JSON.stringify(list)}` } });
    const reported = report.diagnostics.map(({ path }) => path);
    assert.deepEqual(reported.sort(), kept.stdout.toString().split("\0").slice(0, -1).sort(), list.join(" "));
  }
});
