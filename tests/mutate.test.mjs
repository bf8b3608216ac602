import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { tool } from "./support/corpus.mjs";
import { Project, ROOT, under } from "./support/project.mjs";
import { mutate, PYTHON, TAX } from "./support/runner.mjs";

const GUTTED = { "tests/test_tax.py": TAX["tests/test_tax.py"].replace(/assert (gross\(\d+\)) == \d+/g, "$1") };
const ALL_KILLED = { killed: 7, survived: 0, timeout: 0, no_coverage: 0, other: 0 };

test("good tests pass, and the project is left as it was", () => {
  const project = Project.committed(TAX);
  const report = mutate(project, ["--all"]);
  assert.deepEqual([report.status, report.score, report.counts], ["pass", 100, ALL_KILLED]);
  assert.equal(project.git("status", "--porcelain", "--ignored"), "");
  assert.deepEqual(project.report(["mutation", report.saved]).counts, ALL_KILLED);
});

test("a change that only guts a test's assertions fails, and shows the survivors as diffs", () => {
  const { status, stdout } = Project.committed(TAX)
    .write(GUTTED)
    .run(["mutate", ...PYTHON]);
  assert.equal(status, 1);
  assert.match(stdout, /- {4}return net \+ net \/\/ 5\n\s*\+ {4}return net - net \/\/ 5/);
});

test("only the lines of the change are mutated", () => {
  const project = Project.committed(TAX);
  assert.match(mutate(project).summary, /Nothing has changed/);
  assert.equal(mutate(project.write({ README: "new" })).status, "pass");
  const report = mutate(
    project.write({ "shop/tax.py": `${TAX["shop/tax.py"]}\ndef is_free(net):\n    return not net\n` }),
  );
  assert.deepEqual([report.status, report.fates], ["fail", { "7 ": "NoCoverage", "7 None": "NoCoverage" }]);
  assert.equal(mutate(project.write({ "shop/tax.py": "def gross(:\n" })).diagnostics[0].rule, "syntax-error");
});

test("--staged tests the index, and a baseline accepts a survivor", () => {
  const project = Project.committed({ README: "" }).write({ ...TAX, ...GUTTED });
  project.git("add", "--all");
  const report = mutate(project.write(TAX), ["--staged"]);
  assert.equal(report.status, "fail");
  project.report(["mutation", mutate(project.write(GUTTED), ["--all"]).saved, "--save-baseline"]);
  assert.equal(mutate(project, ["--staged"]).status, "pass");
});

// Each is a way in which a fork that runs only the covering tests could differ from a plain run.
const AWKWARD = {
  "app.py": `import functools

LIMIT = 3

def scale(factor):
    def wrap(function):
        def scaled(n):
            return function(n) * factor
        return scaled
    return wrap

@scale(2)
def same(n):
    return n

@functools.lru_cache
def cached():
    return 5

def shared():
    return 6

def elsewhere():
    return 7

def opened():
    return 8

class Base:
    def size(self):
        return 9

class Child(Base):
    def size(self):
        return super().size()
`,
  "late.py": "RATE = 10\n",
  "test_app.py": `import subprocess, sys
import pytest
import app
from app import same

state = []

@pytest.fixture(scope="session")
def value():
    return app.shared()

def test_first_use(value):
    import late
    app.cached()
    state.append(1)

def test_cached():
    assert app.cached() == 5

def test_fixture(value):
    assert value == 6

def test_late():
    import late
    assert late.RATE == 10

def test_needs_the_first():
    app.opened()
    assert state

def test_direct():
    assert (app.LIMIT, same(4), app.Child().size()) == (3, 8, 9)

def test_subprocess():
    subprocess.run([sys.executable, "-Sc", "import app; assert app.elsewhere() == 7"], check=True)
`,
};

test("verdicts agree with a plain run of pytest for each mutant", () => {
  const project = Project.of(AWKWARD);
  const report = mutate(project);
  const survivors = Object.keys(report.fates).filter((name) => report.fates[name] === "Survived");
  assert.deepEqual(survivors, ["27 9"]);
  assert.equal(report.fates["10 None"], "CompileError");
  const oracle = [join(ROOT, "tests/oracles/mutants.py"), project.root, report.saved];
  assert.deepEqual(JSON.parse(execFileSync(tool("python"), oracle)), { compared: 13, disagreements: [] });
});

test("without fork, with a thread from import time, and under --fresh, the verdicts are the same", () => {
  const small = {
    "app.py": "def one():\n    return 1\ndef two():\n    return 2\n",
    "test_app.py": "import app\ndef test_app():\n    assert app.one() == 1 and app.two()\n",
  };
  const fates = { "2 2": "Killed", "4 3": "Survived" };
  const noFork = Project.of({ ...small, "tests/site/sitecustomize.py": "import os\ndel os.fork\n" });
  assert.deepEqual(mutate(noFork, [], { env: { PYTHONPATH: "tests/site" } }).fates, fates);
  const pool = "import concurrent.futures as f\npool = f.ThreadPoolExecutor(1)\npool.submit(int).result()\n";
  const threaded = `${small["test_app.py"]}${pool}def test_pool():\n    pool.submit(int).result()\n`;
  assert.deepEqual(mutate(Project.of({ ...small, "test_app.py": threaded })).fates, fates);
  assert.deepEqual(mutate(Project.of(small), ["--fresh"]).fates, fates);
});

test("a hang is confirmed and located, and neither it nor a crash is a kill", () => {
  const project = Project.of({
    "app.py":
      "import os\ndef spin(n):\n    while n:\n        n -= 1\n    if n is None:\n        os.abort()\n    return 4\n",
    "test_app.py": "import app\ndef test_spin():\n    assert app.spin(2) == 4\n",
  });
  const { fates, mutants, excused } = mutate(project);
  assert.deepEqual([fates["4 +="], fates["5 is not"]], ["Timeout", "RuntimeError"]);
  const { statusReason } = mutants.find(({ status }) => status === "Timeout");
  assert.match(statusReason, /^hung twice in test_app.py::test_spin, at app.py:[34] in spin/);
  assert.equal(excused[0].evidence, statusReason);
});

test("tests that fail, cannot be imported, are absent or cannot run twice judge nothing", () => {
  const summary = (tests) => {
    const report = mutate(Project.of({ ...TAX, "tests/test_tax.py": tests }));
    assert.deepEqual([report.status, report.counts.killed, report.score], ["inconclusive", 0, null]);
    return report.summary;
  };
  assert.match(summary("def test_red():\n    assert 1 == 2\n"), /1 test failed without any mutant.*test_red/);
  assert.match(summary("import absent\n"), /No module named 'absent'/);
  assert.match(summary(""), /No test ran/);
  const once = "import os\nfrom shop.tax import gross\ndef test_once():\n    gross(1)\n    os.mkdir('made')\n";
  assert.match(summary(once), /test_once passed at first and later failed/);
});

test("the copy is what gets imported, or the run says that it is not", () => {
  const sources = { "pyproject.toml": "", "tests/test_tax.py": TAX["tests/test_tax.py"] };
  const shop = { "shop/__init__.py": "", "shop/tax.py": TAX["shop/tax.py"] };
  const project = Project.of({ ...sources, ...under("src", shop) });
  // As an editable install does, and then as an ordinary one.
  const installed = Project.of(shop).root;
  for (const PYTHONPATH of [project.path("src"), installed]) {
    for (const args of [[], ["--no-sandbox"]]) {
      assert.deepEqual(mutate(project, args, { env: { PYTHONPATH } }).counts, ALL_KILLED);
    }
  }
  project.write({ "tests/conftest.py": `import sys\nsys.path.insert(0, ${JSON.stringify(installed)})\n` });
  const report = mutate(project, ["--allow-path", installed]);
  assert.equal(report.status, "inconclusive");
  assert.match(report.summary, /import `shop.tax` from .* not from the copy/);
});

test("a file's encoding and line endings make no difference, and a pragma is counted", () => {
  const source = `# coding: latin-1\nNAME = 'café'  # pragma: no mutate\n${TAX["shop/tax.py"]}`.replaceAll(
    "\n",
    "\r\n",
  );
  const report = mutate(Project.of({ ...TAX, "shop/tax.py": Buffer.from(source, "latin1") }), ["--fresh"]);
  assert.deepEqual([report.status, report.counts, report.other.skipped], ["pass", { ...ALL_KILLED, other: 1 }, 1]);
});

test("shards add up to the whole, and the gate misses one that is left out", () => {
  const project = Project.of(TAX);
  const [first, second] = ["1/2", "2/2"].map((shard) => mutate(project, ["--shard", shard]));
  assert.deepEqual([first.status, second.status], ["pass", "pass"]);
  assert.deepEqual(JSON.parse(readFileSync(second.saved)).config.shard.index, 2);
  assert.deepEqual(project.report(["mutation", first.saved, second.saved]).counts, ALL_KILLED);
  assert.match(project.report(["mutation", first.saved]).summary, /missing: 2\/2/);
});

test("bad usage is named", () => {
  const refusal = (...args) => Project.of(TAX).refusal(["mutate", ...PYTHON, ...args]);
  assert.match(refusal("--shard", "3/2"), /from 1\/N to N\/N/);
  assert.match(refusal("--test-command", "make test"), /must start with `pytest`/);
  assert.match(refusal("--python", "./absent"), /cannot run .\/absent/);
  assert.match(refusal("--report", "absent/report.json"), /cannot write absent\/report.json/);
});

test("every mutant of awkward syntax compiles", () => {
  const project = Project.of({
    "app.py": `def f(a, b=-1, *, c=(2)):
    if(a)and(b):return-a
    x = (a  # + a comment
         ) + (
         b); y = [1]if a else"é"
    x **= a is \\
        not b
    z = a not in b, not(a), 1e3, 2j, 0xff, b"", 10**30, a[1:-1], "a" "b"
    while (n := a()) > 0: continue
    print(f"{a['k'] + 1:>{b}} {a != b} {not a}", *[i for i in a if i or b], sep="")
    return yield_(lambda q=1: q if a else b), (yield)
`,
  });
  const { saved, mutants } = mutate(project);
  assert.ok(mutants.length > 40);
  execFileSync(tool("python"), [join(ROOT, "tests/oracles/mutants.py"), project.root, saved, "--sample=0"]);
});
