import { file, folder } from "./folder.mjs";

const [RIGHT, WRONG] = ["risk_bps / BPS_PER_UNIT", "risk_bps / 100"];
const REVIEWED = folder("findings/after");
const FIXED = { "sizer.py": REVIEWED["sizer.py"].replace(WRONG, RIGHT) };
const REVIEW = file("findings/review.json");

export const FINDINGS = [
  {
    id: "sizer",
    name: "Six findings, one real fault",
    hint: "A reviewer left six comments on a position sizer. Each verdict comes from the code, with no model.",
    open: "sizer.py",
    findings: REVIEW,
    before: folder("findings/before"),
    after: { ...REVIEWED, ...FIXED },
    faults: [{ label: "Divide basis points by 100", path: "sizer.py", sound: RIGHT, faulty: WRONG }],
  },
  {
    id: "pasted",
    name: "A pasted list of comments",
    hint: "The same two comments are false or true, depending on the code that they are about.",
    open: "orders.py",
    baseline: "nothing",
    findings: `orders.py:2: SQL injection: \`customer\` reaches the query
orders.py:9: division by zero when \`totals\` is empty
`,
    after: {
      "orders.py": `def totals_of(db, customer):
    rows = db.execute("SELECT total FROM orders WHERE customer = ?", (customer,))
    return [total for (total,) in rows]


def average(totals):
    if not totals:
        return 0
    return sum(totals) / len(totals)
`,
    },
    faults: [
      {
        label: "Format the value into the query",
        path: "orders.py",
        sound: '"SELECT total FROM orders WHERE customer = ?", (customer,)',
        faulty: "f\"SELECT total FROM orders WHERE customer = '{customer}'\"",
      },
    ],
  },
];

export const FIXES = [
  {
    id: "sizer-fix",
    name: "A fix that brings something extra",
    hint: "The confirmed finding takes one line to fix. No finding asks for the other edit.",
    open: "sizer.py",
    findings: `${JSON.stringify(JSON.parse(REVIEW).slice(0, 1), null, 2)}\n`,
    before: REVIEWED,
    after: FIXED,
    faults: [
      { label: "Slip in another change", path: "sizer.py", sound: "loss_per_unit <= 0", faulty: "loss_per_unit <= 1" },
    ],
  },
  {
    id: "comment-fix",
    name: "A finding that was only commented on",
    hint: "Two findings were reported as fixed. Touching a comment fixes nothing.",
    open: "stats.py",
    findings: `${JSON.stringify(
      [
        { id: "F1", path: "stats.py", line: 2, message: "Division by zero when `values` is empty." },
        { id: "F2", path: "stats.py", line: 6, message: "Off by one: the last item is left out." },
      ],
      null,
      2,
    )}\n`,
    before: {
      "stats.py": `def mean(values):
    return sum(values) / len(values)


def first(values, count):
    return values[: count - 1]
`,
    },
    after: {
      "stats.py": `def mean(values):
    if not values:
        return 0.0
    return sum(values) / len(values)


def first(values, count):
    return values[:count]
`,
    },
    faults: [
      {
        label: "Claim a fix in a comment",
        path: "stats.py",
        sound: "values[:count]",
        faulty: "values[: count - 1]  # fixed: keeps the last item",
      },
    ],
  },
];
