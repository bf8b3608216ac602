// Python of the sizes and depths that generators write. Each shape has a `+` on the line marked `# <-`.

export const times = (count, item, separator = "\n") =>
  Array.from({ length: count }, (_, n) => item(n)).join(separator);

const indented = (text, depth = 1) => text.replace(/^/gm, "    ".repeat(depth));
const CLAIMS = [
  "Division by zero when `x` is 0.",
  "`y` may be None here.",
  "`y` is not defined.",
  "This is unreachable.",
];
/** CPython nests no more. */
const MAX_LOOPS = 20;
const LAST = "1 / x + y  # <-";
const TAIL = `def f(x, y):\n    return ${LAST}\n`;
const body = (text, result = "") => `def f(x, y):\n${indented(text)}\n    return ${result}${LAST}\n`;
const returned = (text) => `def f(x, y):\n    return (${text}), ${LAST}\n`;
const ladder = (count, block) => times(count, (n) => `${n ? "elif" : "if"} x == ${n + 1}:\n    ${block(n)}`);
const nested = (count, header) => `${times(count, (n) => indented(header(n), n))}\n${indented("y = g(y)", count)}`;

/** Shapes of a given number of lines. */
export const LONG = {
  functions: (lines) => `${times(lines / 2, (n) => `def f${n}(x):\n    return x * ${n}`)}\n${TAIL}`,
  constants: (lines) => `${times(lines, (n) => `C${n} = ${n}`)}\n${TAIL}`,
  classes: (lines) => `${times(lines / 3, (n) => `class C${n}:\n    def m(self):\n        return C0().m()`)}\n${TAIL}`,
  methods: (lines) =>
    `class C:\n${times(lines / 2, (n) => `    def m${n}(self):\n        self.a${n} = self.m0()`)}\n${TAIL}`,
  table: (lines) => `TABLE = {\n${times(lines, (n) => `    "k${n}": (${n}, "v"),`)}\n}\n${TAIL}`,
  "local table": (lines) => body(`y = {\n${times(lines, (n) => `    "k${n}": (${n}, x),`)}\n}[y]`),
  exports: (lines) => `__all__ = ["f"]\n${times(lines / 2, (n) => `C${n} = ${n}\n__all__.append("C${n}")`)}\n${TAIL}`,
  imports: (lines) => `${times(lines, (n) => `from os import path as p${n}`)}\n${TAIL}`,
  script: (lines) => `total = 0\n${times(lines, (n) => `total = total * 3 - len("${n}")`)}\n${TAIL}`,
  calls: (lines) => body(times(lines, (n) => `y.add(${n})`)),
  temporaries: (lines) => body(`t0 = y\n${times(lines, (n) => `t${n + 1} = t${n} * x`)}`, `t${lines} * `),
  updates: (lines) => body(times(lines, (n) => `y = y * y - ${n}`)),
};

/** Shapes of a given number of branches. */
export const BRANCHING = {
  "elif that returns": (count) => body(ladder(count, (n) => `return ${n}`)),
  "elif that assigns": (count) => body(ladder(count, (n) => `y = ${n}`)),
  "elif of a module": (count) => `import os\nx = os.getpid()\n${ladder(count, (n) => `def g(a${n}): ...`)}\n${TAIL}`,
  guards: (count) => body(times(count, (n) => `if x == ${n + 1}:\n    raise ValueError(${n})`)),
  "early returns": (count) => body(times(count, (n) => `if x == ${n + 1}:\n    return ${n}`)),
  conditions: (count) => body(times(count, (n) => `if x & ${n}:\n    y = y * ${n}`)),
  cases: (count) => body(`match x:\n${indented(times(count, (n) => `case ${n + 1}:\n    y = ${n}`))}`),
  handlers: (count) => body(`try:\n    y = x()\n${times(count, (n) => `except x.E${n}:\n    y = ${n}`)}`),
  tries: (count) => body(times(count, (n) => `try:\n    y = y[${n}]\nexcept KeyError:\n    pass`)),
  loops: (count) => body(times(count, (n) => `for i in y:\n    y = i * ${n}`)),
};

/** Shapes of a given number of terms. */
export const WIDE = {
  sum: (count) => `def f(x, y):\n    return ${times(count, (n) => `${n} * y`, " - ")} - ${LAST}\n`,
  "constant sum": (count) => `TEXT = ${times(count, (n) => `"${n}"`, " + ")}\n${TAIL}`,
  alternatives: (count) => body(`if ${times(count, (n) => `x == ${n + 1}`, " or ")}:\n    return 0`),
  clauses: (count) => body(`if ${times(count, (n) => `(x > ${n} and y < ${n})`, " or ")}:\n    return 0`),
  comparisons: (count) => returned(times(count, (n) => `y[${n}]`, " < ")),
  union: (count) => `def f(x: ${times(count, (n) => `T${n}`, " | ")}, y):\n    return ${LAST}\n`,
  parameters: (count) => `def f(x, y, ${times(count, (n) => `p${n}=${n}`, ", ")}):\n    return ${LAST}\n`,
  arguments: (count) => returned(`dict(${times(count, (n) => `p${n}=y`, ", ")})`),
  fields: (count) => returned(`f"${times(count, (n) => `{y[${n}]}`, ",")}"`),
  targets: (count) => body(`${times(count, (n) => `t${n} = `, "")}y`),
  decorators: (count) => `${times(count, (n) => `@d${n}`)}\n${TAIL}`,
  subclasses: (count) => `class C0: ...\n${times(count, (n) => `class C${n + 1}(C${n}): a${n} = 1`)}\n${TAIL}`,
  aliases: (count) => `${TAIL}g0 = f\n${times(count, (n) => `g${n + 1} = g${n}`)}\ng${count}(1, 2)\n`,
  helpers: (count) =>
    `def h0(y): return y\n${times(count, (n) => `def h${n + 1}(y): return h${n}(y) * h${n}(y)`)}\n${body(`x = h${count}(y)`)}`,
};

/** Shapes of a given depth. */
export const DEEP = {
  brackets: (depth) => returned(`${"[".repeat(depth)}y${"]".repeat(depth)}`),
  "nested calls": (depth) => returned(`${"abs(".repeat(depth)}y${")".repeat(depth)}`),
  "conditional expressions": (depth) => returned(`${times(depth, (n) => `${n} if x == ${n} else `, "")}0`),
  "method chain": (depth) => returned(`y${times(depth, (n) => `.add(${n})`, "")}`),
  signs: (depth) => returned(`${"-".repeat(depth)}y`),
  powers: (depth) => returned(`${"y ** ".repeat(depth)}y`),
  lambdas: (depth) => returned(`${"lambda: ".repeat(depth)}y`),
  comprehensions: (depth) => returned(`${"[".repeat(depth)}y${" for y in x]".repeat(depth)}`),
  annotation: (depth) => `def f(x: ${"list[".repeat(depth)}int${"]".repeat(depth)}, y):\n    return ${LAST}\n`,
  "nested conditions": (depth) => body(nested(depth, (n) => `if y > ${n}:`)),
  "nested loops": (depth) => body(nested(Math.min(depth, MAX_LOOPS), (n) => `for i${n} in y:`)),
  "nested functions": (depth) => body(nested(depth, (n) => `def g${n}(y):`)),
  "nested classes": (depth) => `${nested(depth, (n) => `class C${n}:`).replace("y = g(y)", "pass")}\n${TAIL}`,
  diamonds: (depth) =>
    `class A0:\n    def m(self): ...\nclass B0: ...\n${times(depth, (n) => `class A${n + 1}(A${n}, B${n}): ...\nclass B${n + 1}(A${n}, B${n}): ...`)}\n${body(`A${depth}().m()`)}`,
};

/** A project whose change flips the marked sign of each `[path, source]`, with a review of those lines. */
export function flipped(shapes) {
  const files = { "review.txt": "" };
  for (const [path, source] of shapes) {
    const line = source.slice(0, source.indexOf("# <-")).split("\n").length;
    files[`before/${path}`] = source;
    files[`after/${path}`] = source.replace("+ y  # <-", "- y  # <-");
    files["review.txt"] += CLAIMS.map((claim) => `${path}:${line}: ${claim}\n`).join("");
  }
  return files;
}
