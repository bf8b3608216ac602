import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { contractVerify, contractWrite } from "../dist/index.js";
import { applied, CONTRACT, contractsIn, drift, edited, SHOP, without, written } from "./support/contracts.mjs";

const BASE = written(SHOP);

describe("a generated contract", () => {
  it("is headed by its counts, grouped by kind, and holds no constant's value", () => {
    assert.equal(
      BASE[CONTRACT],
      `# Interface of \`shop\`

3 modules | 8 public APIs | 17 lines

<!-- greenproof contract v1: package shop -->

<!-- Update with \`greenproof contract write\`, which keeps any prose that you add. -->

## Module \`shop\`

Summary: _A shop._

## Module \`shop.cart\`

### Classes

- \`class Cart\`
  - \`def Cart.__init__(self, owner: str)\`
  - \`Cart.owner = ...\`
  - \`@property def Cart.total(self) -> float\`
  - \`def Cart.add(self, item, count: int = 1) -> None\`

## Module \`shop.tax\`

### Functions

- \`def add_tax(net: float, rate: float = 0.2) -> float\` — _The price with tax._
- \`def remove_tax(gross)\`

### Constants

- \`RATE = ...\`
`,
    );
  });

  const CHANGES = [
    ["tax", "rate: float = 0.2", "rate: float = 0.25", "~shop.tax.add_tax", /default of `rate` is `0.25`, not `0.2`/],
    ["tax", "rate: float = 0.2", "rate: float", "~shop.tax.add_tax", /default of `rate`, `0.2`, is gone/],
    ["tax", "net: float", "net: int", "~shop.tax.add_tax", /type of `net` is `int`/],
    ["tax", ") -> float", ")", "~shop.tax.add_tax", /return type/],
    ["tax", ", rate", ", *, rate", "~shop.tax.add_tax", /keyword-only/],
    ["tax", "(gross)", "(gross, /)", "~shop.tax.remove_tax", /positional-only/],
    ["tax", "(gross)", "(gross, **more)", "~shop.tax.remove_tax", /`more` is not in the contract/],
    ["tax", "def remove_tax", "async def remove_tax", "~shop.tax.remove_tax", /is async/],
    ["tax", "def remove_tax(gross):\n    return gross", "class remove_tax: ...", "~shop.tax.remove_tax", /a class/],
    ["tax", "def remove_tax", "def _remove_tax", "-shop.tax.remove_tax", /not in the code/],
    ["tax", "RATE = 0.2", "RATE = LIMIT = 0.2", "+shop.tax.LIMIT", /not in its contract/],
    ["cart", "item, count: int = 1", "count: int = 1, item=0", "~shop.cart.Cart.add", /order/],
    ["cart", "class Cart", "class Cart(dict)", "~shop.cart.Cart", /bases/],
    ["cart", "    @property\n", "", "~shop.cart.Cart.total", /no `@property`/],
    ["cart", "    def add", "    @classmethod\n    def add", "~shop.cart.Cart.add", /has `@classmethod`/],
  ];
  for (const [module, old, text, expected, message] of CHANGES) {
    it(`drifts from ${JSON.stringify(old)} to ${JSON.stringify(text)}, and is mended`, () => {
      const files = edited(BASE, `shop/${module}.py`, old, text);
      assert.deepEqual(drift(files), [expected]);
      const [found] = contractVerify({ files }).diagnostics;
      assert.match(found.message, message);
      assert.deepEqual(
        [found.rule, found.symbol, found.path, found.evidence[0].path],
        ["contract-drift", expected.slice(1), `shop/${module}.py`, CONTRACT],
      );
      assert.match(found.help, /greenproof contract write/);
      written(files);
    });
  }

  it("holds, and is left untouched, through all that is not the API", () => {
    for (const base of [BASE, written(SHOP, { details: true })]) {
      let files = edited(base, "shop/tax.py", "RATE = 0.2", "from shop import cart\n\n\n\nRATE = 0.3");
      files = edited(files, "shop/tax.py", '"""The price with tax."""', '"""Other."""\n    raise KeyError');
      files = edited(
        files,
        "shop/tax.py",
        "(net: float, rate: float = 0.2)",
        '(\n\tnet:"float",\n\trate:float=(.20),\n)',
      );
      files = edited(files, "shop/cart.py", "    def add", "    @functools.cache\n    def add");
      files = edited(files, CONTRACT, "8 public APIs", "80 public APIs");
      files[CONTRACT] = `\ufeff${files[CONTRACT].replaceAll("\n", "\r\n")}`;
      assert.deepEqual(drift(files), []);
      assert.deepEqual(contractWrite({ files }).files, []);
    }
  });

  it("gives line numbers and importers only on request, and refreshes them only on request", () => {
    const files = { ...BASE, "shop/_use.py": "from . import tax\n" };
    const detailed = written(files, { details: true });
    assert.match(detailed[CONTRACT], /Imported By: _`shop._use`_/);
    assert.match(detailed[CONTRACT], /`def remove_tax\(gross\)` — _Line 7\._/);
    const moved = edited(detailed, "shop/tax.py", "RATE", "\nRATE");
    assert.match(written(moved, { refresh: true })[CONTRACT], /`def remove_tax\(gross\)` — _Line 8\._/);
    assert.equal(written(detailed, { details: false })[CONTRACT], BASE[CONTRACT]);
  });

  it("lists each overload", () => {
    const overloads = "@overload\ndef get(key: int) -> int: ...\n@overload\ndef get(key: str) -> str: ...\n";
    const files = written({ "store.py": `from typing import overload\n${overloads}def get(key): ...\n` });
    for (const [old, text] of [
      ["-> str", "-> bytes"],
      ["@overload\ndef get(key: int) -> int: ...\n", ""],
      ["def get(key):", "@overload\ndef get(key: None) -> None: ...\ndef get(key):"],
    ]) {
      assert.deepEqual(drift(edited(files, "store.py", old, text)), ["~store.get"]);
      written(edited(files, "store.py", old, text));
    }
  });

  it("is never overwritten or passed if a later format wrote it", () => {
    const files = edited(BASE, CONTRACT, "contract v1", "contract v2");
    for (const report of [contractVerify({ files }), contractWrite({ files, adopt: true })]) {
      assert.deepEqual([report.status, report.files ?? []], ["inconclusive", []]);
      assert.match(report.summary, /format 2.*upgrade/);
    }
  });

  it("does not pass with no entries", () => {
    assert.equal(drift({ ...BASE, [CONTRACT]: BASE[CONTRACT].replace(/^ *- .*\n/gm, "") }).length, 8);
    assert.equal(drift({ ...BASE, [CONTRACT]: BASE[CONTRACT].split("## Module")[0] }).length, 8);
    assert.equal(drift({ ...BASE, [CONTRACT]: "" }).length, 8);
    assert.equal(contractVerify({ files: SHOP }).status, "inconclusive");
  });
});

describe("prose", () => {
  const PROSE = [
    ["## Module `shop`\n", "Read this first.\n\n- `timeout` is in seconds\n- `f(x)` is no entry\n\n## Module `shop`\n"],
    ["_The price with tax._", "_The price with tax._ Rounds half up."],
    ["- `def remove_tax(gross)`\n", "- `def remove_tax(gross)`\n  - Never pass a net price.\n"],
    ["### Classes\n", "```python\n- `def example()`\n```\n\n> - `def quoted()`\n\n### Classes\n"],
    ["- `RATE = ...`\n", "- `RATE = ...`\n\n## Notes on `tax`\n\nThe end."],
  ];
  const annotated = PROSE.reduce((files, [old, text]) => edited(files, CONTRACT, old, text), BASE);
  const SENTENCES = [
    "Read this first.",
    "is in seconds",
    "Rounds half up.",
    "Never pass a net",
    "example()",
    "The end.",
  ];
  const assertKept = (files) => {
    for (const sentence of SENTENCES) assert.ok(files[CONTRACT].includes(sentence), `${sentence}\n${files[CONTRACT]}`);
  };

  it("causes no drift", () => assert.deepEqual(drift(annotated), []));

  it("outlives any change to the code", () => {
    const changed = edited(annotated, "shop/tax.py", "net: float,", "net: int,");
    assertKept(written({ ...changed, "shop/zoo.py": "def z(): ..." }, { details: true, refresh: true }));
    const emptied = written({ ...annotated, "shop/tax.py": "def other(): ..." });
    assertKept(emptied);
    assert.match(emptied[CONTRACT], /- ~~`def remove_tax\(gross\)`~~\n {2}- Never pass/);
    assertKept(written(without(annotated, "shop/tax.py", "shop/cart.py")));
    assertKept(written(annotated, { perModule: true }));
  });

  it("keeps its line endings and byte order mark", () => {
    const files = { ...annotated, [CONTRACT]: `\ufeff${annotated[CONTRACT].replaceAll("\n", "\r\n")}` };
    const text = written({ ...files, "shop/new.py": "def f(): ..." })[CONTRACT];
    assert.ok(text.startsWith("\ufeff# Interface") && !/[^\r]\n/.test(text));
  });

  it("is not lost to one of our comments that never closes", () => {
    const text = annotated[CONTRACT];
    const damaged = (at) => ({ ...annotated, [CONTRACT]: `${text.slice(0, at)}→${text.slice(at + 3)}` });
    const refused = contractWrite({ files: damaged(text.indexOf("-->")) });
    assert.deepEqual([refused.status, refused.files, refused.deleted], ["inconclusive", [], []]);
    assert.match(refused.unchecked[0].reason, /damaged `greenproof contract` comment/);
    assert.throws(
      () => contractWrite({ files: damaged(text.indexOf("-->", text.indexOf("Update with"))) }),
      /never closed/,
    );
  });

  it("gets its package's name back when only the marker has another", () => {
    const files = { ...BASE, [CONTRACT]: BASE[CONTRACT].replace("package shop", "package store") };
    assert.deepEqual(written(files), BASE);
  });

  it("is not written after a code fence that never closes", () => {
    const files = { ...BASE, [CONTRACT]: `${BASE[CONTRACT]}\n\`\`\`\n`, "shop/zoo.py": "def z(): ..." };
    assert.throws(() => contractWrite({ files }), /never closed/);
  });
});

describe("a module that does not parse", () => {
  it("holds up only the modules whose API depends on it", () => {
    const broken = { "shop/_old.py": "print 'x'", "shop/uses.py": "def f():\n    from . import _old" };
    written({ ...SHOP, ...broken });
    const report = contractWrite({ files: { ...SHOP, ...broken, "shop/__init__.py": "from ._old import g" } });
    assert.equal(report.status, "fail");
    assert.doesNotMatch(report.files[0].text, /`g = /);
  });

  it("keeps its entries, as do the modules that re-export from it", () => {
    const base = written({ ...SHOP, "shop/__init__.py": "from .tax import *\nfrom .cart import Cart\n" });
    for (const start of [base, written(base, { perModule: true })]) {
      const files = { ...start, "shop/tax.py": "def add_tax(:\n", "shop/new.py": "def f(): ..." };
      const report = contractWrite({ files });
      assert.deepEqual([report.status, report.diagnostics.map(({ rule }) => rule)], ["fail", ["syntax-error"]]);
      assert.deepEqual(drift({ ...applied(files, report), "shop/tax.py": SHOP["shop/tax.py"] }), []);
      const verified = contractVerify({ files: applied(files, report) });
      assert.deepEqual(
        verified.diagnostics.map(({ rule }) => rule),
        ["syntax-error"],
      );
    }
  });
});

describe("layouts", () => {
  const F = "def f(a): ...\n";
  for (const [name, paths, expected] of [
    ["flat", ["a.py", "b.py", "setup.py", "test_a.py"], ["INTERFACE.md"]],
    ["src", ["src/p/__init__.py", "src/p/q/r.py", "tests/test_p.py"], ["src/p/INTERFACE.md"]],
    ["namespace", ["acme/auth/__init__.py", "acme/util.py"], ["acme/INTERFACE.md", "acme/auth/INTERFACE.md"]],
    ["a package itself", ["__init__.py", "a.py", "b/__init__.py"], ["INTERFACE.md"]],
    [
      "mixed",
      ["one.py", "p/__init__.py", "x/src/p/__init__.py"],
      ["INTERFACE.md", "p/INTERFACE.md", "x/src/p/INTERFACE.md"],
    ],
  ]) {
    it(name, () => {
      const code = Object.fromEntries(paths.map((path) => [path, F]));
      assert.deepEqual(contractsIn(written(code)), expected);
      for (const perModule of [false, true]) {
        assert.equal(drift(edited(written(code, { perModule }), paths[0], "(a)", "(b)")).length, 1);
      }
    });
  }

  it("holds whichever folder is given", () => {
    const inner = Object.fromEntries(Object.entries(BASE).map(([path, text]) => [path.slice("shop/".length), text]));
    assert.deepEqual(drift(inner), []);
    const grown = written({ ...inner, "new.py": F });
    assert.deepEqual(drift({ ...BASE, "shop/new.py": F, [CONTRACT]: grown["INTERFACE.md"] }), []);
  });

  it("follows a package to its new name", () => {
    const renamed = (files) => Object.fromEntries(Object.entries(files).map(([path, text]) => [`work${path}`, text]));
    assert.equal(drift(renamed(BASE)).length, 3);
    assert.equal(written(renamed(BASE))[`work${CONTRACT}`], written(renamed(SHOP))[`work${CONTRACT}`]);
    written(renamed(written(SHOP, { perModule: true })));
  });

  it("keeps to one contract for each module, and deletes that of a module that is gone", () => {
    const files = written(SHOP, { perModule: true });
    assert.deepEqual(contractsIn(files), ["shop/cart.INTERFACE.md", "shop/tax.INTERFACE.md"]);
    const moved = { ...without(files, "shop/tax.py"), "shop/vat.py": F };
    assert.deepEqual(drift(moved), ["+shop.vat.f", "-shop.tax.RATE", "-shop.tax.add_tax", "-shop.tax.remove_tax"]);
    assert.deepEqual(contractsIn(written(moved)), ["shop/cart.INTERFACE.md", "shop/vat.INTERFACE.md"]);
    assert.deepEqual(written(BASE, { perModule: true }), files);
    assert.deepEqual(written(files, { perModule: false }), BASE);
  });
});

it("mending after any edits gives what writing afresh would, but for the counts", () => {
  let seed = 7;
  const below = (limit) => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  const some = (items) => items.filter(() => below(3) > 0);
  const member = (name) => [`${name} = 1`, `def ${name}(self, x=${below(2)}): ...`][name < "n" ? 0 : 1];
  const define = (name) =>
    [
      `def ${name}(x=${below(2)}): ...`,
      `${name} = 1`,
      `${name.toUpperCase()} = 1`,
      `class ${name}:\n    ${["pass", ...some(["m", "n", "o"]).map(member)].join("\n    ")}`,
    ][below(4)];
  const project = () => ({
    "p/__init__.py": "def anchor(): ...",
    ...Object.fromEntries(
      some(["a", "b", "c"]).map((name) => [
        `p/${name}.py`,
        `${name}0 = 1\n${some([..."defg"])
          .map(define)
          .join("\n")}`,
      ]),
    ),
  });
  const body = (files) => files["p/INTERFACE.md"].replace(/^\d+ modules.*/m, "");
  let files = written(project());
  for (let round = 0; round < 150; round++) {
    const code = project();
    files = written({ ...code, "p/INTERFACE.md": files["p/INTERFACE.md"] });
    assert.equal(body(files), body(written(code)));
  }
});
