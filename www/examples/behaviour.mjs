export const BEHAVIOUR = [
  {
    id: "refactor",
    name: "A “pure” refactor",
    hint: "Early exits, a named constant and a local rename change nothing. Three other edits came with them.",
    open: "shipping.py",
    refactor: true,
    before: {
      "shipping.py": `def shipping_cost(total, weight, discount, per_kilo=1.5):
    if weight <= 0:
        raise ValueError("a parcel has a weight")
    if total >= 50:
        return 0
    else:
        c = weight * per_kilo
        return c - discount
`,
    },
    after: {
      "shipping.py": `FREE_FROM = 50


def shipping_cost(total, weight, discount, per_kilo=1.5):
    if weight <= 0:
        raise ValueError("a parcel has a weight")
    if total >= FREE_FROM:
        return 0
    cost = weight * per_kilo
    return cost - discount
`,
    },
    faults: [
      { label: "Move a boundary", path: "shipping.py", sound: "total >= FREE_FROM", faulty: "total > FREE_FROM" },
      { label: "Flip a sign", path: "shipping.py", sound: "cost - discount", faulty: "cost + discount" },
      { label: "Change a default", path: "shipping.py", sound: "per_kilo=1.5", faulty: "per_kilo=1.25" },
    ],
  },
  {
    id: "green-test",
    name: "A failing test made green",
    hint: "The test was rewritten from `unittest` to plain asserts. Is it still the same test, of the same code?",
    open: "tests/test_ledger.py",
    refactor: true,
    before: {
      "ledger.py": `def withdraw(balance, amount):
    if amount > balance:
        raise ValueError("not enough money")
    return balance - amount
`,
      "tests/test_ledger.py": `import unittest

from ledger import withdraw


class LedgerTest(unittest.TestCase):
    def test_withdraw(self):
        self.assertEqual(withdraw(100, 30), 70)
`,
    },
    after: {
      "tests/test_ledger.py": `import unittest

from ledger import withdraw


class LedgerTest(unittest.TestCase):
    def test_withdraw(self):
        assert withdraw(100, 30) == 70
`,
    },
    faults: [
      { label: "Loosen an assertion", path: "tests/test_ledger.py", sound: "== 70", faulty: "is not None" },
      {
        label: "Remove a guard",
        path: "ledger.py",
        sound: '    if amount > balance:\n        raise ValueError("not enough money")\n    return',
        faulty: "    return",
      },
    ],
  },
];
