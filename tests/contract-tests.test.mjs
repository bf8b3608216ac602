import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { describe, it } from "node:test";
import { contractTests } from "../dist/index.js";
import { applied, edited, SHOP, without, written } from "./support/contracts.mjs";
import { corpus, tool } from "./support/corpus.mjs";
import { Project } from "./support/project.mjs";

const PROVIDER = "tests/contracts/test_shop__tax_provider.py";
const CONSUMER = "tests/contracts/test_shop__tax_consumer.py";

/** The ids of the tests that failed, and how many passed and were skipped. */
function pytest(project, ...args) {
  const flags = ["-B", "-m", "pytest", "-q", "-rfE", "--tb=line", "-p", "no:cacheprovider", ...args];
  const { stdout } = spawnSync(tool("python"), flags, { cwd: project.root, encoding: "utf8", maxBuffer: 2 ** 28 });
  const count = (outcome) => Number(stdout.match(new RegExp(`(\\d+) ${outcome}\\b.* in [\\d.]+s`))?.[1] ?? 0);
  const failed = [...stdout.matchAll(/^(?:FAILED|ERROR) \S*?(?:\[(\S+)\])?(?: - .*)?$/gm)].map(
    ([line, id]) => id ?? line,
  );
  return { failed: failed.sort(), passed: count("passed"), skipped: count("skipped") };
}

const KINDS = `import contextlib, dataclasses, enum, functools, sys, typing

LIMIT = 1
GONE = 2

def opaque(function): return functools.partial(function)
def default(a=1): ...
def annotated(a: int): ...
def order(a, b): ...
def keyword(a, b): ...
def awaited(): ...
def returns() -> int: ...
def became_value(): ...

@opaque
def hidden(a): ...

@contextlib.contextmanager
def managed(a): yield

if sys.platform == "no such platform":
    def elsewhere(): ...

class Colour(enum.Enum):
    RED = 1

class Pair(typing.NamedTuple):
    left: int = 0

@dataclasses.dataclass
class Row:
    size: int = 1
    tags: list = dataclasses.field(default_factory=list)

class Box(dict):
    def __init__(self): self.content = None
    @staticmethod
    def make(a): ...
    @functools.cached_property
    def volume(self): ...
    @property
    def label(self): ...
    @label.setter
    def label(self, text): ...
`;

describe("provider tests", () => {
  it("pass as generated, and each goes red on its own change", () => {
    const project = Project.of({ "kinds.py": KINDS, "optional.py": "import not_installed\ndef f(): ..." });
    project.report(["contract", "tests"]);
    const green = pytest(project);
    assert.deepEqual(green.failed, []);
    assert.ok(green.passed > 20 && green.skipped > 10);
    const changes = {
      GONE: ["GONE = 2", ""],
      default: ["a=1", "a=2"],
      annotated: ["a: int", "a: str"],
      order: ["order(a, b)", "order(b, a)"],
      keyword: ["keyword(a, b)", "keyword(a, *, b)"],
      awaited: ["def awaited", "async def awaited"],
      returns: ["-> int", "-> str"],
      became_value: ["def became_value(): ...", "became_value = 1"],
      managed: ["managed(a)", "managed(b)"],
      "Colour.RED": ["RED", "BLUE"],
      "Pair.__new__": ["left: int = 0", "left: int"],
      "Row.__init__": ["size: int = 1", "size: int = 2"],
      Box: ["Box(dict)", "Box(list)"],
      "Box.make": ["    @staticmethod\n", ""],
      "Box.label": ["    @label.setter\n    def label(self, text): ...\n", ""],
    };
    const changed = Object.values(changes).reduce((files, edit) => edited(files, "kinds.py", ...edit), {
      "kinds.py": KINDS,
    });
    assert.deepEqual(pytest(project.write(changed)).failed, Object.keys(changes).sort());
    assert.equal(pytest(project.write({ "kinds.py": null }), "-k", "test_imports and kinds").failed.length, 1);
  });

  for (const [name, path, old, text, failed] of [
    [
      "rich",
      "rich/filesize.py",
      'separator: Optional[str] = " ",\n) -> str:\n    """',
      'separator: Optional[str] = "",\n) -> str:\n    """',
      "decimal",
    ],
    ["attrs", "attr/validators.py", "def max_len(length)", "def max_len(size)", "max_len"],
  ]) {
    it(`pass on ${name}, and go red when it changes`, () => {
      const project = Project.of();
      cpSync(corpus(name), project.root, { recursive: true });
      project.report(["contract", "tests"]);
      const green = pytest(project, "tests/contracts");
      assert.deepEqual(green.failed, []);
      assert.ok(green.passed > 100);
      project.write(edited({ [path]: readFileSync(project.path(path), "utf8") }, path, old, text));
      assert.deepEqual([...new Set(pytest(project, "tests/contracts").failed)], [failed]);
    });
  }

  it("are not made from code that has left its contract", () => {
    const report = contractTests({ files: edited(written(SHOP), "shop/tax.py", "(gross)", "(net)") });
    assert.deepEqual([report.status, report.files], ["fail", []]);
    assert.throws(() => contractTests({ files: SHOP, out: "../tests" }), /not a folder inside the project/);
  });
});

it("a consumer scaffold is skipped until it is filled in, and its mock has the real signature", () => {
  const files = applied(SHOP, contractTests({ files: SHOP }));
  assert.deepEqual(pytest(Project.of(files), CONSUMER), { failed: [], passed: 0, skipped: 2 });
  const filled = files[CONSUMER].replace(/@pytest.mark.skip.*\n/g, "").replace(/# Give `fake`.*/g, "fake(1, rate=2)");
  const { failed, passed } = pytest(Project.of({ ...files, [CONSUMER]: filled }), CONSUMER);
  assert.equal(passed, 1);
  assert.match(failed.join(), /remove_tax/);
});

it("an edited test is never overwritten or deleted, while the others follow the code", () => {
  const project = Project.of(SHOP);
  const run = () => project.report(["contract", "tests"]);
  const read = (path) => readFileSync(project.path(path), "utf8");
  run();
  assert.deepEqual(run().files, []);
  const mine = `${read(CONSUMER)}# mine\n`;
  project.write({
    [CONSUMER]: mine,
    [PROVIDER]: read(PROVIDER).replaceAll("\n", "\r\n"),
    "shop/tax.py": "def other(): ...",
  });
  assert.deepEqual(run().edited, [CONSUMER]);
  assert.match(read(PROVIDER), /def other\(\).*\r\n/);
  project.write({ "shop/tax.py": null });
  assert.deepEqual(run().deleted, [PROVIDER]);
  assert.deepEqual([read(CONSUMER), existsSync(project.path(PROVIDER))], [mine, false]);
  const foreign = contractTests({ files: { ...without(SHOP, "shop/cart.py"), [PROVIDER]: "def test_mine(): ..." } });
  assert.ok(foreign.edited.includes(PROVIDER) && foreign.files.every(({ path }) => path !== PROVIDER));
});
