import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { describe, it } from "node:test";
import { format } from "prettier";
import { CONTRACT, drift, edited, SHOP, written } from "./support/contracts.mjs";
import { corpus, tool } from "./support/corpus.mjs";
import { Project } from "./support/project.mjs";

const read = (project, path) => readFileSync(project.path(path), "utf8");
const write = (project, ...flags) => project.report(["contract", "write", ...flags]);
const verify = (project, ...args) => project.report(["contract", "verify", ...args]);

describe("two branches that add different functions", () => {
  /** Each branch adds its code at its own end of the file, so that the Python itself merges. */
  function merged(ours, theirs, flags = []) {
    const project = Project.committed(SHOP);
    write(project, ...flags);
    project.commit().git("branch", "other");
    for (const [branch, edit] of [
      ["other", (text) => theirs + text],
      ["main", (text) => text + ours],
    ]) {
      project.git("switch", branch);
      project.write({ "shop/tax.py": edit(read(project, "shop/tax.py")) });
      assert.equal(write(project, ...flags).files.length, 1);
      project.commit();
    }
    project.git("merge", "other");
    assert.equal(verify(project).status, "pass");
    return project;
  }

  it("merge without any help from .gitattributes, when an entry stands between them", () => {
    const project = merged("def zero(): ...\n", "def brutto():\n    pass\n", ["--no-gitattributes"]);
    assert.ok(!existsSync(project.path(".gitattributes")));
    assert.match(read(project, CONTRACT), /brutto.*remove_tax.*zero/s);
  });

  for (const flags of [[], ["--per-module"], ["--details"]]) {
    it(`merge when they are neighbours ${flags}`, () => {
      merged("def new_a(): ...\n", "def new_b():\n    pass\n", flags);
      merged("class A:\n    def a(self): ...\n", "class B:\n    def b(self): ...\n", flags);
    });
  }

  it("and a conflict that is left in a contract fails, until write resolves it", () => {
    const project = Project.committed(written(SHOP));
    const conflict = "<<<<<<< HEAD\n- `def remove_tax(gross)`\n=======\n- `def remove_tax(x)`\n>>>>>>> other\n";
    const clean = read(project, CONTRACT);
    project.write({ [CONTRACT]: clean.replace("- `def remove_tax(gross)`\n", conflict) });
    assert.match(verify(project).diagnostics[0].message, /merge conflict/);
    write(project);
    assert.equal(read(project, CONTRACT), clean);
  });
});

describe("write", () => {
  it("does not touch a file that holds, and keeps the mode of one that it replaces", () => {
    const project = Project.of(written(SHOP));
    chmodSync(project.path(CONTRACT), 0o640);
    const { ino, mtimeMs, mode } = statSync(project.path(CONTRACT));
    assert.deepEqual(write(project).unchanged, [CONTRACT]);
    assert.deepEqual([ino, mtimeMs], [statSync(project.path(CONTRACT)).ino, statSync(project.path(CONTRACT)).mtimeMs]);
    write(project.write({ "shop/new.py": "def f(): ..." }));
    assert.equal(statSync(project.path(CONTRACT)).mode, mode);
    assert.deepEqual(readdirSync(project.path("shop")).sort(), [
      "INTERFACE.md",
      "__init__.py",
      "cart.py",
      "new.py",
      "tax.py",
    ]);
  });

  it("--staged describes the index, and keeps prose that is not staged", () => {
    const project = Project.committed(written(SHOP));
    project.write({ "shop/tax.py": `${SHOP["shop/tax.py"]}def staged(): ...\n` }).git("add", ".");
    project.write({ "shop/tax.py": "def unstaged(): ...\n", [CONTRACT]: `${read(project, CONTRACT)}\nMy note.\n` });
    assert.equal(project.report(["check", "--staged"]).status, "fail");
    write(project, "--staged");
    assert.match(read(project, CONTRACT), /`def staged\(\)`.*My note/s);
    assert.doesNotMatch(read(project, CONTRACT), /unstaged/);
    project.git("add", CONTRACT);
    assert.equal(project.report(["check", "--staged"]).status, "pass");
    assert.deepEqual([verify(project, "--staged").status, verify(project).status], ["pass", "fail"]);
  });

  it("adds to .gitattributes once", () => {
    const project = Project.committed({ ...SHOP, ".gitattributes": "* text=auto" });
    write(project);
    assert.equal(read(project, ".gitattributes"), "* text=auto\n*INTERFACE.md merge=union\n");
    write(project.write({ ".gitattributes": "", "shop/new.py": "def f(): ..." }));
    assert.equal(read(project, ".gitattributes"), "");
  });

  it("overwrites neither a file that git ignores nor the target of a link", () => {
    const ignored = Project.committed({ ...SHOP, ".gitignore": "*.md\n", [CONTRACT]: "Mine." });
    assert.match(ignored.refusal(["contract", "write"]), /cannot write shop\/INTERFACE.md/);
    assert.equal(read(ignored, CONTRACT), "Mine.");
    const [linked, outside] = [Project.of(SHOP), Project.of({ "notes.md": "Mine." })];
    symlinkSync(outside.path("notes.md"), linked.path(CONTRACT));
    assert.match(linked.refusal(["contract", "write", "--adopt"]), /cannot write/);
    assert.equal(read(outside, "notes.md"), "Mine.");
  });
});

it("verify takes one module and one contract, from anywhere", () => {
  const project = Project.of({
    ...written(SHOP),
    "tax notes.md": "- `add_tax(net, rate=0.3)`\n- `remove_tax(gross)`\n",
  });
  for (const from of [project, Project.of()]) {
    const { modules } = verify(from, project.path("shop/tax.py"), project.path("tax notes.md"));
    assert.deepEqual(modules, [
      {
        module: "shop.tax",
        contract: "tax notes.md",
        consistent: false,
        code_api_count: 2,
        doc_api_count: 2,
        missing_in_doc: [],
        missing_in_code: [],
        changed: [
          {
            symbol: "shop.tax.add_tax",
            documented: "add_tax(net, rate=0.3)",
            actual: "def add_tax(net: float, rate: float = 0.2) -> float",
            difference: "the default of `rate` is `0.2`, not `0.3`",
          },
        ],
      },
    ]);
    assert.equal(verify(from, project.path("shop/tax.py"), project.path(CONTRACT)).status, "pass");
  }
  assert.deepEqual(
    verify(project, "--module", "shop.cart").modules.map(({ module }) => module),
    ["shop.cart"],
  );
  assert.match(project.refusal(["contract", "verify", "--module", "shop.nope"]), /not a module/);
  assert.match(project.refusal(["contract", "verify", "shop/tax.py", "nope.md"]), /cannot read nope.md/);
});

describe("a formatter", () => {
  const HOSTILE = String.raw`
def quote(tick="${"`"}", fence="${"```"}", pipe="a|b", lines="a\nb", gap="a  b ", tag="<!-- *x* _y_ [z](w) &amp; \\", odd="\u2028\x00é"):
    """Ends _emphasis_ *early*, opens <!-- a comment, ${"`"}code and ${"``"}more${"``"} | # 1. \\"""

def _private(): ...

class Odd_:
    """- 1. > # def not_an_entry() and a long line that a formatter will want to wrap at some point or another"""
    def __call__(self, *args: "int | None", **kwargs) -> dict[str, "Odd_"]: ...
`;
  const mdformat =
    (...flags) =>
    (text) =>
      execFileSync(tool("mdformat"), [...flags, "-"], {
        input: text,
        encoding: "utf8",
        env: { ...process.env, PYTHONUTF8: "1" },
      });
  const prettier = (options) => (text) => format(text, { parser: "markdown", ...options });
  const FORMATTERS = {
    prettier: prettier({}),
    "prettier, wrapping": prettier({ proseWrap: "always", printWidth: 40, tabWidth: 4, endOfLine: "crlf" }),
    mdformat: mdformat(),
    "mdformat, wrapping": mdformat("--wrap", "40"),
  };
  const base = written({ ...SHOP, "shop/odd.py": HOSTILE }, { details: true });
  for (const [name, formatted] of Object.entries(FORMATTERS)) {
    it(`causes no drift, hides none, and leaves a contract that can be mended: ${name}`, async () => {
      const files = { ...base, [CONTRACT]: await formatted(base[CONTRACT]) };
      assert.deepEqual(drift(files), []);
      assert.deepEqual(drift(edited(files, "shop/odd.py", '"a  b "', '"a b "')), ["~shop.odd.quote"]);
      const mended = written({ ...files, "shop/odd.py": "class Odd_:\n    def new(self): ...\ndef other(): ..." });
      assert.doesNotMatch(mended[CONTRACT], /~~|quote|emphasis/);
    });
  }
});

describe("real packages", () => {
  for (const [name, path, old, text, symbol] of [
    [
      "django",
      "django/utils/text.py",
      "def slugify(value, allow_unicode=False)",
      "def slugify(value, allow_unicode=True)",
      "django.utils.text.slugify",
    ],
    ["requests", "requests/utils.py", '"python-requests"', '"other"', "requests.utils.default_user_agent"],
    [
      "rich",
      "rich/filesize.py",
      "precision: Optional[int] = 1",
      "precision: Optional[int] = 2",
      "rich.filesize.decimal",
    ],
  ]) {
    it(`${name} verifies once written, and fails after one changed default`, () => {
      const project = Project.of();
      cpSync(corpus(name), project.root, {
        recursive: true,
        filter: (file) => !/[\\/]locale[\\/].*\.[mp]o$/.test(file),
      });
      assert.equal(write(project).status, "pass");
      const { status, checked } = verify(project);
      assert.ok(status === "pass" && checked.entries > 300);
      const source = read(project, path);
      const at = source.lastIndexOf(old);
      assert.ok(at > 0);
      project.write({ [path]: source.slice(0, at) + text + source.slice(at + old.length) });
      assert.deepEqual(
        verify(project).diagnostics.map((found) => found.symbol),
        [symbol],
      );
    });
  }
});
