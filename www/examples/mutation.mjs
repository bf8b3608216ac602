const json = (value) => `${JSON.stringify(value, null, 2)}\n`;

const job = (operator, output) => [
  { mutations: [{ module_path: "shop/tax.py", operator_name: `core/${operator}`, start_pos: [2, 7] }] },
  { worker_outcome: "normal", test_outcome: "killed", output },
];

export const MUTATION = [
  {
    id: "timeouts",
    name: "100% from timeouts",
    hint: "mutmut counts a timeout as caught. Drop your own report here to see its honest score.",
    report: json({ killed: 603, timeout: 0, survived: 0, total: 603 }),
    faults: [
      {
        label: "Let most mutants time out",
        pane: "report",
        sound: '"killed": 603,\n  "timeout": 0',
        faulty: '"killed": 36,\n  "timeout": 567',
      },
    ],
  },
  {
    id: "no-tests-ran",
    name: "A kill with no test",
    hint: "cosmic-ray takes any failing command for a kill. The recorded output shows whether a test ran.",
    report: json([job("AddNot", "1 failed in 0.02s"), job("NumberReplacer", "1 failed, 3 passed in 0.03s")]),
    faults: [
      { label: "Run no test", pane: "report", sound: "1 failed, 3 passed in 0.03s", faulty: "no tests ran in 0.01s" },
    ],
  },
];
