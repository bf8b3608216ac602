import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { check, render } from "../dist/index.js";
import { CONTRACT, edited, SHOP, without, written } from "./support/contracts.mjs";

const F = "def f(): ...\n";
const NEW_DEFAULT = ["shop/tax.py", "float = 0.2", "float = 0.3"];

function faults(before, files, all = false) {
  const found = check({ before, files, all }).diagnostics.filter(({ rule }) => rule.startsWith("contract-"));
  return found.map(({ rule, symbol }) => `${rule.slice("contract-".length)} ${symbol}`).sort();
}

for (const perModule of [false, true]) {
  describe(`check, with one contract for each ${perModule ? "module" : "package"}`, () => {
    const base = written(SHOP, { perModule });
    const contract = perModule ? "shop/tax.INTERFACE.md" : CONTRACT;
    const drifted = edited(base, ...NEW_DEFAULT);

    it("reports the drift that the change caused, until the contract is written", () => {
      assert.deepEqual(faults(base, drifted), ["drift shop.tax.add_tax"]);
      assert.equal(check({ before: base, files: drifted }).status, "fail");
      assert.deepEqual(faults(base, written(drifted)), []);
    });

    it("leaves earlier drift to --all", () => {
      const later = edited(drifted, "shop/tax.py", "(gross)", "(gross, rate=0)");
      assert.deepEqual(faults(drifted, later), ["drift shop.tax.remove_tax"]);
      assert.deepEqual(faults(drifted, later, true), ["drift shop.tax.add_tax", "drift shop.tax.remove_tax"]);
      assert.deepEqual(faults(undefined, drifted), ["drift shop.tax.add_tax"]);
      assert.deepEqual(faults(drifted, edited(drifted, "shop/tax.py", "0.3", "0.4")), ["drift shop.tax.add_tax"]);
    });

    it("judges an edit of the contract alone", () => {
      assert.deepEqual(faults(base, edited(base, contract, "= 0.2", "= 0.3")), ["drift shop.tax.add_tax"]);
      assert.deepEqual(faults(base, edited(base, contract, "- `RATE = ...`", "")), ["drift shop.tax.RATE"]);
      assert.notDeepEqual(faults(base, { ...base, [contract]: "" }), []);
    });

    it("does not let a contract, or a module's part of one, go in silence", () => {
      for (const all of [false, true])
        assert.match(faults(base, without(base, contract), all).join(), /^missing [\w.]+$/);
      const cut = { ...base, [contract]: base[contract].replace(/#+ Module `shop.tax`.*/s, "") };
      assert.deepEqual(faults(base, cut), ["missing shop.tax"]);
    });

    it("wants a contract for a new public module or package, and for nothing else", () => {
      assert.deepEqual(faults(base, { ...base, "shop/refund.py": F }), ["missing shop.refund"]);
      assert.deepEqual(faults(base, { ...base, "stock/__init__.py": F }), ["missing stock"]);
      const quiet = { "shop/_inner.py": F, "shop/sub/__init__.py": "", "tests/test_tax.py": F, "scripts/run.py": F };
      assert.deepEqual(faults(base, { ...base, ...quiet }), []);
      const gap = { ...base, "shop/refund.py": F };
      assert.deepEqual(faults(gap, edited(gap, "shop/refund.py", "f()", "f(x)")), []);
    });

    it("reports a module that is gone while its contract stays", () => {
      assert.deepEqual(faults(base, without(base, "shop/tax.py")), ["drift shop.tax"]);
      assert.deepEqual(faults(base, written(without(base, "shop/tax.py"))), []);
    });

    it("follows a private definition to where it is public", () => {
      const hidden = { "shop/_impl.py": "class Base:\n    def run(self): ...\ndef go(a): ...\n" };
      const users = {
        "shop/__init__.py": "from ._impl import go\n",
        "shop/job.py": "from ._impl import Base\nclass Job(Base): ...\n",
      };
      const before = written({ ...SHOP, ...hidden, ...users }, { perModule });
      assert.deepEqual(faults(before, edited(before, "shop/_impl.py", "go(a)", "go(a: int)")), ["drift shop.go"]);
      assert.deepEqual(faults(before, edited(before, "shop/_impl.py", "(self)", "(self, x=0)")), [
        "drift shop.job.Job.run",
      ]);
      assert.deepEqual(faults(before, { ...before, "shop/_impl.py": "def go(:\n" }), []);
    });

    it("always summarises an edit of a contract", () => {
      const files = written(edited(drifted, "shop/tax.py", "def remove_tax", "def net_of"));
      const report = check({ before: base, files });
      const names = { added: ["shop.tax.net_of"], removed: ["shop.tax.remove_tax"], changed: ["shop.tax.add_tax"] };
      assert.deepEqual(report.contract_edits, [{ path: contract, action: "updated", ...names, unmarked: false }]);
      assert.match(
        render(report),
        /was updated: 1 name removed, 1 name changed, 1 name added\n {2}removed shop.tax.remove_tax/,
      );
      assert.match(render(report, "markdown"), /### Contract edits/);
      const unmarked = check({ before: base, files: edited(base, contract, "<!-- greenproof contract v1", "<!--") });
      assert.equal(unmarked.status, "pass");
      assert.match(render(unmarked), /no longer marked as generated/);
    });

    it("is inconclusive if the contract cannot be read", () => {
      const files = { ...base, [contract]: new Uint8Array([0x23, 0xff, 0xfe, 0x20]) };
      assert.equal(check({ before: base, files }).status, "inconclusive");
    });
  });
}

describe("check", () => {
  it("applies no contract rule where none is kept", () => {
    const fixture = { ...SHOP, "tests/data/p/INTERFACE.md": "- `gone()`", "tests/data/p/m.py": F };
    for (const before of [SHOP, fixture]) {
      assert.deepEqual(faults(before, { ...edited(before, ...NEW_DEFAULT), "shop/new.py": F }, true), []);
    }
  });

  it("lists, and does not fail, a new module in a package that keeps none", () => {
    const before = { ...written(SHOP), "stock/__init__.py": F };
    const files = { ...before, "stock/new.py": F };
    assert.deepEqual(faults(before, files), []);
    assert.deepEqual(
      check({ before, files }).unchecked.map(({ path }) => path),
      ["stock/new.py"],
    );
  });

  it("holds a change to a hand-written contract", () => {
    const before = { ...SHOP, [CONTRACT]: "- `add_tax(net, rate=0.2)`\n- `remove_tax(gross)`\n" };
    assert.deepEqual(faults(before, edited(before, ...NEW_DEFAULT)), ["drift shop.tax.add_tax"]);
    assert.deepEqual(faults(before, edited(before, "shop/tax.py", "def add_tax", "def _add_tax")), [
      "drift shop.tax.add_tax",
    ]);
    assert.deepEqual(faults(before, edited(before, "shop/tax.py", "RATE", "VAT")), []);
    assert.deepEqual(faults(before, { ...before, "shop/new.py": F }), ["missing shop.new"]);
    assert.notDeepEqual(faults(before, without(before, "shop/tax.py")), []);
    assert.notDeepEqual(faults(before, without(before, CONTRACT)), []);
  });
});
