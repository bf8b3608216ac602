// Holds `stale-mock` against pytest. A patch is stale if its test passed before a change, and after it fails or runs
// the real function. Each pair of a change and a way to patch is a package of its own.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { tool } from "./support/corpus.mjs";
import { Project } from "./support/project.mjs";

// Whatever a test means to keep from running raises, so running it fails the test.
const CHARGE = "def charge():\n    raise SystemError('the real one ran')\n";
const pay = (imports, body) => `${imports}\ndef pay():\n    ${body}\n`;
const DOTTED = pay("from . import bank", "bank.charge()");
const FROM = pay("from .bank import charge", "charge()");
const LOCAL = pay("", "from .bank import charge; charge()");
const TOGETHER = pay(CHARGE, "charge()");
const CLIENT = "class Client:\n    def __init__(self):\n        raise SystemError\n";
const ABSENT = "'/no/such/file'";

/** The target, `cart.py` before and after, and other files that the change writes. */
const CHANGES = {
  from_import: ["PKG.bank.charge", DOTTED, FROM],
  from_import_as: ["PKG.bank.charge", DOTTED, pay("from .bank import charge as bill", "bill()")],
  star_import: ["PKG.bank.charge", DOTTED, pay("from .bank import *", "charge()")],
  module_alias: ["PKG.bank.charge", DOTTED, pay("import PKG.bank as b", "b.charge()")],
  global_alias: ["PKG.bank.charge", DOTTED, pay("from . import bank\nbill = bank.charge", "bill()")],
  local_alias: ["PKG.bank.charge", DOTTED, pay("from . import bank", "bill = bank.charge; bill()")],
  default: ["PKG.bank.charge", DOTTED, "from . import bank\ndef pay(bill=bank.charge):\n    bill()\n"],
  table: ["PKG.bank.charge", DOTTED, pay("from . import bank\nWAYS = [bank.charge]", "WAYS[0]()")],
  lazy_table: ["PKG.bank.charge", DOTTED, pay("from . import bank\nWAYS = [lambda: bank.charge()]", "WAYS[0]()")],
  import_hoisted: ["PKG.bank.charge", LOCAL, FROM],
  import_lowered: ["PKG.bank.charge", DOTTED, LOCAL],
  binding_dropped: ["PKG.cart.charge", FROM, DOTTED],
  through_reader: ["PKG.cart.bank.charge", DOTTED, FROM],
  both_moved: ["PKG.cart.charge", TOGETHER, "from .impl import charge, pay\n", { "impl.py": TOGETHER }],
  target_moved: ["PKG.cart.charge", TOGETHER, FROM],
  reader_moved: ["PKG.bank.charge", DOTTED, "from .impl import pay\n", { "impl.py": DOTTED }],
  old_name_kept: ["PKG.cart.charge", TOGETHER, pay(`${CHARGE.replace("charge", "bill")}charge = bill`, "bill()")],
  class: ["PKG.bank.Client", pay("from . import bank", "bank.Client()"), pay("from .bank import Client", "Client()")],
  constant: [
    "PKG.bank.LIMIT",
    pay("from . import bank", "assert bank.LIMIT"),
    pay("from .bank import LIMIT", "assert LIMIT"),
  ],
  stdlib: ["os.rmdir", pay("import os", `os.rmdir(${ABSENT})`), pay("from os import rmdir", `rmdir(${ABSENT})`)],
  stdlib_alias: ["os.rmdir", pay("import os", `os.rmdir(${ABSENT})`), pay("import os as o", `o.rmdir(${ABSENT})`)],
  other_code: [
    "PKG.bank.charge",
    `${DOTTED}def tip(): bank.charge()\n`,
    `${DOTTED}from .bank import charge\ndef tip(): charge()\n`,
  ],
};

const FORMS = {
  decorator: "@patch('TARGET')\ndef test_it(mock): pay()",
  class_decorator: "@patch('TARGET', Mock())\nclass TestIt:\n    def test_it(self): pay()",
  context: "def test_it():\n    with patch.multiple('OWNER', NAME=Mock()): pay()",
  set_up: `class TestIt(TestCase):
    def setUp(self):
        patcher = patch(f'{AT}.NAME')
        patcher.start()
        self.addCleanup(patcher.stop)
    def test_it(self): pay()`,
  autouse:
    "@pytest.fixture(autouse=True)\ndef mock(monkeypatch): monkeypatch.setattr('TARGET', Mock())\ndef test_it(): pay()",
};

function testFile(name, form, target) {
  const [, owner, attribute] = target.match(/(.*)\.(.*)/);
  const code = form.replace("TARGET", target).replace("OWNER", owner).replace("NAME", attribute);
  const imports =
    "import pytest\nfrom unittest import TestCase\nfrom unittest.mock import Mock, patch\nfrom PKG.cart import pay";
  return { [`tests/test_${name}.py`]: `${imports}\nAT = '${owner}'\n${code}\n`.replaceAll("PKG", name) };
}

function packageFiles(name, files) {
  return Object.fromEntries(
    Object.entries(files).map(([path, code]) => [`${name}/${path}`, code.replaceAll("PKG", name)]),
  );
}

/** The names of the cases whose tests pass. */
function passing(project) {
  const args = ["-B", "-m", "pytest", "-q", "-rp", "--tb=no", "--assert=plain", "-p", "no:cacheprovider"];
  const { stdout } = spawnSync(tool("python"), args, { cwd: project.root, encoding: "utf8" });
  return new Set([...stdout.matchAll(/^PASSED tests.test_(\w+)\.py/gm)].map(([, name]) => name));
}

test("a patch is reported if and only if pytest shows it stale, and the suggested target mends it", () => {
  const [before, after, forms] = [Project.of(), Project.of(), new Map()];
  for (const [change, [target, was, now, more]] of Object.entries(CHANGES)) {
    for (const [way, form] of Object.entries(FORMS)) {
      const name = `${change}_${way}`;
      const files = { "__init__.py": "", "bank.py": `LIMIT = 0\n${CHARGE}${CLIENT}`, "cart.py": was };
      forms.set(name, form);
      before.write({ ...packageFiles(name, files), ...testFile(name, form, target) });
      after.write({ ...packageFiles(name, { ...files, "cart.py": now, ...more }), ...testFile(name, form, target) });
    }
  }
  const names = [...forms.keys()].sort();
  assert.deepEqual([...passing(before)].sort(), names);
  const sound = passing(after);

  const { diagnostics } = after.report(["check", "--before", before.root, "--no-cache"]);
  const reported = diagnostics.filter(({ rule }) => rule === "stale-mock");
  const caseOf = ({ path }) => path.match(/test_(\w+)\.py/)[1];
  assert.deepEqual(
    reported.map(caseOf).sort(),
    names.filter((name) => !sound.has(name)),
  );

  for (const diagnostic of reported) {
    const [name, target] = [caseOf(diagnostic), diagnostic.help.match(/^patch `(.*)`$/)?.[1]];
    if (target) after.write(testFile(name, forms.get(name), target));
  }
  const mended = passing(after);
  const unmended = names.filter((name) => !mended.has(name));
  // No patch can stand in for a default, or for one item of a table.
  assert.deepEqual(
    unmended,
    names.filter((name) => /^(default|table)_/.test(name)),
  );
});
