// Contracts through the built library.
import assert from "node:assert/strict";
import { contractVerify, contractWrite } from "../../dist/index.js";

export const CONTRACT = "shop/INTERFACE.md";

export const SHOP = {
  "shop/__init__.py": '"""A shop."""\n',
  "shop/tax.py": `RATE = 0.2

def add_tax(net: float, rate: float = 0.2) -> float:
    """The price with tax."""
    return net

def remove_tax(gross):
    return gross
`,
  "shop/cart.py": `class Cart:
    def __init__(self, owner: str):
        self.owner = owner

    def add(self, item, count: int = 1) -> None: ...

    @property
    def total(self) -> float: ...
`,
};

/** `files` once `contractWrite` has been applied to them. What it wrote must verify, and must then be left alone. */
export function written(files, options = {}) {
  const report = contractWrite({ files, ...options });
  assert.deepEqual([report.status, report.diagnostics], ["pass", []]);
  const result = applied(files, report);
  assert.deepEqual(drift(result), []);
  const again = contractWrite({ files: result, ...options });
  assert.deepEqual([again.files, again.deleted], [[], []]);
  return result;
}

export function applied(files, report) {
  const result = { ...files, ...Object.fromEntries(report.files.map(({ path, text }) => [path, text])) };
  return without(result, ...report.deleted);
}

export function without(files, ...paths) {
  return Object.fromEntries(Object.entries(files).filter(([path]) => !paths.includes(path)));
}

/** `files` with one piece of one file replaced. The piece must be there. */
export function edited(files, path, old, text) {
  assert.ok(files[path].includes(old), `${path} has no ${JSON.stringify(old)}:\n${files[path]}`);
  return { ...files, [path]: files[path].replace(old, () => text) };
}

/** What `contractVerify` finds: `+name` is only in the code, `-name` only in the contract, and `~name` differs. */
export function drift(files, options = {}) {
  const report = contractVerify({ files, ...options });
  const found = report.modules.flatMap((module) => [
    ...module.missing_in_doc.map((symbol) => `+${symbol}`),
    ...module.missing_in_code.map((symbol) => `-${symbol}`),
    ...module.changed.map(({ symbol }) => `~${symbol}`),
  ]);
  assert.equal(report.status, found.length > 0 ? "fail" : "pass", JSON.stringify(report.diagnostics));
  return found.sort();
}

export function contractsIn(files) {
  return Object.keys(files)
    .filter((path) => path.endsWith("INTERFACE.md"))
    .sort();
}
