import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { contractVerify, contractWrite } from "../dist/index.js";
import { drift, edited, written } from "./support/contracts.mjs";

const [GRID, CONTRACT] = ["bot/grid.py", "bot/INTERFACE.md"];
const CODE = {
  "bot/__init__.py": "from .grid import Grid\n",
  [GRID]: `import os
from typing import Optional

MAX_LEVELS = 9
TOKEN = os.environ.get("BOT_TOKEN")

class _Base:
    def close(self): ...

class Grid(_Base):
    def __init__(self, step: float):
        self.step = step

    def place(self, mid: float, levels: int = 5) -> list["Order"]: ...

    def _snap(self, price): ...

    @property
    def width(self) -> Optional[float]: ...

def spread(bid, ask, *args, **kwargs): ...
`,
};

const STYLES = {
  "headings, under titles in Chinese": `# 网格接口
## 类（公开）
### \`class Grid\`
#### \`Grid.place(mid: float, levels: int = 5) -> list[Order]\`
- \`mid\`: 中间价
- \`step\`: 不是属性
#### \`Grid.close()\`
## 函数(公开)
### \`spread(bid, ask, *args, **kwargs)\`
`,
  "plain text": `# Schnittstelle
## class Grid
- Grid.place(mid: float, levels: int = 5) -> list[Order] — setzt Orders
- Grid.close()
## Funktion(en)
* spread(bid, ask, *args, **kwargs): die Spanne
`,
  "nested items with no annotations, defaults or self": `- \`Grid(step)\`
  - \`place(mid, levels)\` - lays the orders
  - **close()**
- \`spread(bid, ask, *args, **kwargs)\`
`,
  "another generator's": `# bot INTERFACE

> 2 modules | 5 public APIs | 21 lines

## 📄 grid.py (21 lines)

### Constants
- \`MAX_LEVELS = 9\`
- \`TOKEN\`

### Class \`Grid\`
1. \`def __init__(self, step: float)\` (L11)
2. \`def place(self, mid: float, levels: int = 5) -> List[Order]\`
3. \`close(self)\`
4. \`width() -> float | None\`
5. \`_snap(price)\`

### Functions
- \`bot.grid.spread(bid, ask, *args, **kwargs)\`
`,
  "signatures among prose": `# Guide

## Overview of \`Grid\`
- Note: prices are floats
- \`pip install bot\` first
- \`BOT_TOKEN\` must be set
- \`print(grid)\` shows it
- \`grid.place(100.0, 3)\` is typical
- \`grid.place(mid)\` is too
- \`os.getcwd()\` is never used

## class \`Grid\`
- \`place(mid: float, levels: int = ...)\` → \`list\`
  - \`ValueError\`: if \`mid\` is negative
- \`close()\`
- \`place()\` returns orders

## Using \`spread()\`
- \`spread(bid, ask, *args, **kwargs)\`
`,
};

describe("a hand-written contract", () => {
  for (const [style, text] of Object.entries(STYLES)) {
    const files = { ...CODE, [CONTRACT]: text };
    const after = (old, code) =>
      drift(edited(files, GRID, old, code)).map((found) => found.replace(/bot(\.grid)?\./, ""));

    it(`holds when it is true: ${style}`, () => {
      assert.deepEqual(drift(files), []);
      assert.deepEqual(contractVerify({ files }).unchecked, []);
      assert.deepEqual(drift(files, { module: GRID, contract: CONTRACT }), []);
      assert.deepEqual(after("TOKEN =", "level = 1\nTOKEN ="), [], "a kind that it does not cover");
    });

    it(`drifts when it is not: ${style}`, () => {
      assert.deepEqual(after("levels:", "depth:"), ["~Grid.place"]);
      assert.deepEqual(after(", levels", ", *, levels"), ["~Grid.place"]);
      assert.deepEqual(after("def place", "async def place"), ["~Grid.place"]);
      assert.deepEqual(after("def place", "def lay"), ["+Grid.lay", "-Grid.place"]);
      assert.deepEqual(after("def spread", "def gap"), ["+gap", "-spread"]);
      assert.deepEqual(after("bid, ask", "ask, bid"), ["~spread"]);
    });

    it(`is overwritten only when adopted: ${style}`, () => {
      assert.deepEqual(contractWrite({ files }).files, []);
      const drifted = edited(files, GRID, "levels:", "depth:");
      const refused = contractWrite({ files: drifted });
      assert.deepEqual([refused.status, refused.files], ["fail", []]);
      assert.match(refused.diagnostics[0].help, /--adopt/);
      assert.match(
        written(drifted, { adopt: true })[CONTRACT],
        /contract v1.*`def Grid.place\(self, mid: float, depth/s,
      );
    });
  }

  it("is held to the annotations, defaults and constants that it states", () => {
    const files = { ...CODE, [CONTRACT]: STYLES["another generator's"] };
    assert.deepEqual(drift(edited(files, GRID, "int = 5", "int = 6")), ["~bot.grid.Grid.place"]);
    assert.deepEqual(drift(edited(files, GRID, "mid: float", "mid: int")), ["~bot.grid.Grid.place"]);
    assert.deepEqual(drift(edited(files, GRID, "Optional[float]", "float")), ["~bot.grid.Grid.width"]);
    assert.deepEqual(drift(edited(files, GRID, "_snap(self, price)", "_snap(self)")), ["~bot.grid.Grid._snap"]);
    assert.deepEqual(drift(edited(files, GRID, "MAX_LEVELS", "LIMIT")), ["+bot.grid.LIMIT", "-bot.grid.MAX_LEVELS"]);
    assert.deepEqual(drift(edited(files, GRID, "MAX_LEVELS = 9", "MAX_LEVELS = 8")), []);
  });

  it("is held to the name in a signature that is not Python", () => {
    const listing = (entry) => ({ ...CODE, [CONTRACT]: `## grid.py\n\n- \`${entry}\`\n` });
    for (const rest of ["(bid[, ask])", "(bid, ask) => float"]) {
      assert.deepEqual(drift(listing(`spread${rest}`)), []);
      assert.deepEqual(drift(listing(`gap${rest}`)), ["+bot.grid.spread", "-bot.grid.gap"]);
    }
  });

  it("keeps its prose when it is adopted, wherever it is", () => {
    for (const path of [CONTRACT, "INTERFACE.md", "docs/INTERFACE.md"]) {
      const files = written({ ...CODE, [path]: STYLES["signatures among prose"] }, { adopt: true });
      assert.match(files[path], /Note: prices are floats.*if `mid` is negative/s);
      assert.deepEqual(Object.keys(files), [...Object.keys(CODE), path]);
      assert.deepEqual(drift(edited(files, GRID, "int = 5", "int = 6")), ["~bot.Grid.place", "~bot.grid.Grid.place"]);
      assert.ok(written({ ...files, "bot/new.py": "def f(): ..." })[path].includes("bot.new"));
    }
  });

  it("does not pass if no entry can be read from it", () => {
    for (const text of ["", "# Grid\n\nIt places orders.\n", "| Name |\n|---|\n| `place(mid)` |\n"]) {
      assert.notDeepEqual(drift({ ...CODE, [CONTRACT]: text }), []);
      assert.notDeepEqual(drift({ ...CODE, "notes.md": text }, { module: "bot.grid", contract: "notes.md" }), []);
    }
  });

  it("keeps each module's entries to that module", () => {
    const files = {
      "a.py": "def main(x): ...\ndef only_a(): ...\n",
      "b.py": "def main(y): ...\n",
      "INTERFACE.md": "## a.py\n- `main(x)`\n- `only_a()`\n## Module `b`\n- `main(y)`\n",
    };
    assert.deepEqual(drift(files), []);
    assert.deepEqual(drift(files, { module: "b.py", contract: "INTERFACE.md" }), []);
    assert.deepEqual(drift({ ...files, "a.py": "def main(x): ...", "b.py": "def main(y): ...\ndef only_a(): ..." }), [
      "+b.only_a",
      "-a.only_a",
    ]);
    const { "a.py": _, ...rest } = files;
    assert.deepEqual(drift(rest), ["-a.main", "-a.only_a"]);
    assert.deepEqual(drift({ ...files, "INTERFACE.md": "- `main(x)`\n- `only_a()`\n- `main(y)`\n" }), []);
  });

  it("says which modules it leaves unchecked", () => {
    const files = { ...CODE, [CONTRACT]: STYLES["plain text"], "bot/other.py": "def run(): ..." };
    const { status, unchecked } = contractVerify({ files });
    assert.deepEqual(
      [status, unchecked],
      ["pass", [{ path: "bot/other.py", reason: "no contract covers `bot.other`" }]],
    );
  });
});
