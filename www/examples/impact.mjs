import { folder } from "./folder.mjs";

const SHOP = folder("change/before");

const APPLICATION = {
  "pyproject.toml": '[project.scripts]\nreport = "app.cli:main"\n\n[tool.greenproof]\napplication = true\n',
  "app/__init__.py": "",
  "app/cli.py": `import sys

from app.table import as_table


def main() -> None:
    print(as_table([line.split(",") for line in sys.stdin]))
`,
  "app/table.py": `def as_table(rows: list[list[str]]) -> str:
    return "".join(" | ".join(row) for row in rows)
`,
};

export const IMPACT = [
  {
    id: "shop",
    name: "Four edits, four silent breaks",
    hint: "Each edit looks harmless in its own file. Rename `vat` back to `rate`, or undo all four.",
    open: "billing/tax.py",
    before: SHOP,
    after: { "shop/returns.py": `"""Returned orders."""\n\n${SHOP["shop/returns.py"]}` },
    faults: [
      {
        label: "Rename a keyword that a caller passes",
        path: "billing/tax.py",
        sound: 'net: float, rate: float = 0.2) -> float:\n    """The price with tax."""\n    return net * (1 + rate)',
        faulty: 'net: float, vat: float = 0.2) -> float:\n    """The price with tax."""\n    return net * (1 + vat)',
      },
      { label: "Rename an imported function", path: "shop/_bank.py", sound: "def refund", faulty: "def repay" },
      {
        label: "Import a mocked function by name",
        path: "shop/checkout.py",
        sound: "from shop import _bank\n\n\ndef pay(net: float) -> None:\n    _bank.charge(net)",
        faulty: "from shop._bank import charge\n\n\ndef pay(net: float) -> None:\n    charge(net)",
      },
      { label: "Make a method async", path: "billing/invoice.py", sound: "def send", faulty: "async def send" },
    ],
  },
  {
    id: "unwired",
    name: "A tested feature that never runs",
    hint: "The new module has a passing test, but nothing in the application reaches it.",
    open: "app/export.py",
    before: APPLICATION,
    after: {
      "app/export.py": `import json


def as_json(rows: list[list[str]]) -> str:
    return json.dumps(rows)
`,
      "app/cli.py": `import sys

from app.table import as_table


def main() -> None:
    if "--json" in sys.argv:
        from app.export import as_json

        return print(as_json([line.split(",") for line in sys.stdin]))
    print(as_table([line.split(",") for line in sys.stdin]))
`,
      "tests/test_export.py": `from app.export import as_json


def test_rows_become_arrays():
    assert as_json([["a"]]) == '[["a"]]'
`,
    },
    faults: [
      {
        label: "Forget to call the new module",
        path: "app/cli.py",
        sound: `    if "--json" in sys.argv:
        from app.export import as_json

        return print(as_json([line.split(",") for line in sys.stdin]))
    print(as_table(`,
        faulty: "    print(as_table(",
      },
    ],
  },
];
