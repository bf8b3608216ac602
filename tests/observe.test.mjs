import assert from "node:assert/strict";
import { test } from "node:test";
import { tool } from "./support/corpus.mjs";
import { Project } from "./support/project.mjs";
import { launch, PYTHON, until } from "./support/runner.mjs";

function observe(project, ...args) {
  const { status, stdout, stderr } = project.run(["contract", "observe", "--format", "json", ...PYTHON, ...args]);
  assert.ok(stdout, stderr);
  const report = JSON.parse(stdout);
  assert.equal(status, { pass: 0, fail: 1, inconclusive: 3 }[report.status]);
  const faults = report.diagnostics.filter(({ severity }) => severity !== "note");
  return { ...report, stdout, faults: faults.map(({ severity, message }) => `${severity} ${message}`) };
}

const running = (source, calls, files = {}) =>
  observe(Project.of({ "shop.py": source, ...files }), "--", "python", "-c", `from shop import *\n${calls}`);

test("it reports a rate from the tests, what was never called, and no value", () => {
  const project = Project.of({
    "shop.py": "def in_stock(item) -> bool:\n    return {'tea': 3}[item] > 0\n\ndef unused(): ...\n",
    "test_shop.py": `import contextlib, shop
def test_stock():
    for n in range(200):
        with contextlib.suppress(KeyError):
            shop.in_stock("tea" if n % 20 else "hunter" + "2")
`,
  });
  project.report(["contract", "write"]);
  const report = observe(project);
  assert.deepEqual(report.faults, ["error `shop.in_stock`: declared bool; raised KeyError in 5% of 200 calls"]);
  assert.equal(report.diagnostics[0].evidence[0].path, "INTERFACE.md");
  const counts = { calls: 200, returns: { bool: 190 }, raises: { KeyError: 10 }, effects: {} };
  assert.deepEqual(report.functions, [{ symbol: "shop.in_stock", declared: "bool", ...counts }]);
  assert.deepEqual(report.unexercised, ["shop.unused"]);
  assert.doesNotMatch(report.stdout, /hunter2/);
});

test("each rule's examples are red and green", () => {
  const { rules } = Project.of().report(["explain"]);
  const own = rules.filter(({ command }) => command === "contract observe");
  assert.equal(own.length, 4);
  for (const { id, red, green } of own) {
    const reports = (example) => running(example, "").diagnostics.some(({ rule }) => rule === id);
    assert.deepEqual([id, reports(red), reports(green)], [id, true, false]);
  }
});

test("a return type is contradicted only where that is certain", () => {
  const cases = [
    ["int", "True", true],
    ["float", "1", true],
    ["int", "1.0", false],
    ["t.Optional[str]", "None", true],
    ["'Item'", "Special()", true],
    ["Item", "None", false],
    ["Item", "Mock()", true],
    ["t.List[int]", "(1,)", false],
    ["t.Sequence[int]", "(1,)", true],
    ["t.Iterator[int]", "[1]", false],
    ["Shape", "1", true],
    ["Row", "{}", true],
    ["T", "1", true],
    ["Maybe", "None", true],
    ["Pair", "None", true],
    ["t.Any", "None", true],
    ["None", "0", false],
    ["t.NoReturn", "None", false],
    ["bool", "NotImplemented", true],
    ["Path", "'a'", false],
  ];
  const source = `import typing as t
from pathlib import Path
from unittest.mock import Mock
class Item: ...
class Special(Item): ...
class Shape(t.Protocol): ...
class Row(t.TypedDict): ...
T = t.TypeVar("T")
Maybe = t.Optional[Item]
Pair = t.Union[Item, None]
${cases.map(([type, value], n) => `def f${n}() -> ${type}: return ${value}`).join("\n")}
`;
  const { diagnostics } = running(source, cases.map((_, n) => `f${n}()`).join(";"));
  const expected = cases.flatMap(([, , holds], n) => (holds ? [] : `shop.f${n}`));
  assert.deepEqual(
    diagnostics.map(({ symbol }) => symbol),
    expected,
  );
});

test("coroutines, generators, threads, child processes and re-raised exceptions are counted rightly", () => {
  const source = `import asyncio, contextlib, multiprocessing, threading
async def fetch(n) -> int:
    await asyncio.sleep(0)
    return {1: 1, 2: "two"}[n]
def each() -> "Iterator[int]":
    yield
    yield 1
@contextlib.contextmanager
def held():
    try:
        yield
    finally:
        pass
def tidy():
    try:
        {}[0]
    except KeyError:
        try:
            1 / 0
        except ZeroDivisionError:
            pass
        raise
def caught() -> None:
    try:
        {}[0]
    except KeyError:
        return None
`;
  const calls = `for n in 1, 2, 3:
    with contextlib.suppress(KeyError): asyncio.run(fetch(n))
list(each())
with contextlib.suppress(KeyError), held(): tidy()
for kind in threading.Thread, multiprocessing.Process:
    other = kind(target=caught); other.start(); other.join()`;
  const seen = running(source, calls).functions.map(({ symbol, calls, returns, raises }) => [
    symbol,
    calls,
    returns,
    raises,
  ]);
  assert.deepEqual(seen, [
    ["shop.fetch", 3, { int: 1, str: 1 }, { KeyError: 1 }],
    ["shop.each", 1, {}, {}],
    ["shop.held", 1, {}, {}],
    ["shop.tidy", 1, {}, { KeyError: 1 }],
    ["shop.caught", 2, { None: 2 }, {}],
  ]);
});

test("effects are warned of unless declared, and a hand-written contract counts", () => {
  const source = `import socket, subprocess, sys
def save(): open("cart.txt", "w").close()
def listen():
    with socket.socket() as server: server.bind(("127.0.0.1", 0))
def start(): subprocess.run([sys.executable, "-c", ""])
def late(): import colorsys
def count(): return "3"
`;
  const contract = "- `save()`\n  - Effects: file\n- `listen()`\n- `start()`\n- `late()`\n- `count() -> int`\n";
  assert.deepEqual(running(source, "save(); listen(); start(); late(); count()", { "INTERFACE.md": contract }).faults, [
    "warning `shop.listen`: had a network effect in 100% of 1 call",
    "warning `shop.start`: had a process effect in 100% of 1 call",
    "error `shop.count`: declared int; returned str in 100% of 1 call",
  ]);
});

test("a script runs as it would unobserved, with its own sitecustomize", () => {
  const project = Project.of({
    "shop.py": "def one() -> int: return 1\n",
    "scripts/site/sitecustomize.py": "MARK = 41\n",
    "scripts/go.py": "import shop, sitecustomize\nprint(sitecustomize.MARK + shop.one())\n",
  });
  const args = ["contract", "observe", ...PYTHON, "--test-command", "python scripts/go.py"];
  const { status, stderr } = project.run(args, { env: { PYTHONPATH: `${project.root}:scripts/site` } });
  assert.deepEqual([status, stderr], [0, "42\n"]);
});

test("a run that saw nothing, failed or lost its tracer does not pass", () => {
  const doubt = (calls) => {
    const { status, summary } = running("def one() -> int: return 1\n", calls);
    assert.equal(status, "inconclusive");
    return summary;
  };
  assert.match(doubt(""), /No public function was called/);
  assert.match(doubt("one(); exit(4)"), /failed with exit code 4/);
  assert.match(doubt("one(); import sys; sys.settrace(lambda *_: None); one()"), /Another tracer/);
  assert.match(Project.of().refusal(["contract", "observe", "--", "./absent"]), /cannot run .\/absent/);
});

test("a long-running process reports as it goes, and once more when interrupted", async () => {
  const project = Project.of({ "shop.py": "def one() -> int: return None\n" });
  const server = [tool("python"), "-c", "import shop, time; shop.one(); time.sleep(99)"];
  const running = launch(project, ["contract", "observe", "--interval", "1", "--", ...server]);
  await until(() => running.stderr.includes("returned None in 100% of 1 call"));
  running.child.kill("SIGINT");
  assert.equal((await running.ended)[0], 1);
  assert.match(running.stdout, /declared int; returned None/);
});
