import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { test } from "node:test";
import { BREAK_TAX, faults, INVALID, Project, SHOP, under } from "../support/project.mjs";

const kinds = { "outside git": Project.of, "in git": Project.committed };

for (const [kind, create] of Object.entries(kinds)) {
  test(`environments and caches are skipped ${kind}`, () => {
    const skipped = ["env/bin", "conda/lib", "lib/site-packages", "node_modules/x", ".tox", "shop/__pycache__"];
    const project = create({
      ...Object.fromEntries(skipped.map((folder) => [`${folder}/bad.py`, INVALID])),
      "env/pyvenv.cfg": "",
      "conda/conda-meta/history": "",
      "environment/bad.py": INVALID,
    });
    assert.deepEqual(faults(project.report(["check", "--all"])), ["environment/bad.py"]);
    assert.deepEqual(faults(project.report(["check", "--all", "lib/site-packages"])), ["bad.py"]);
  });

  test(`links are followed only to files of the project ${kind}`, () => {
    const outside = Project.of({ "secret.py": INVALID });
    const project = create({ "shop/source.txt": INVALID });
    const links = { "in.py": "source.txt", "out.py": outside.path("secret.py"), out: outside.root, up: ".." };
    for (const [name, target] of Object.entries({ ...links, "loop.py": "loop.py", "dangling.py": "gone" })) {
      symlinkSync(target, project.path(`shop/${name}`));
    }
    assert.deepEqual(faults(project.report(["check", "--all"])), ["shop/in.py"]);
    if (kind === "in git") assert.deepEqual(faults(project.commit().report(["check", "--all"])), ["shop/in.py"]);
  });
}

test(".gitignore files mean what they mean to git", () => {
  const names = [
    "a.py",
    "Gen.py",
    "gen.py",
    "top.py",
    "p/top.py",
    "p/gen.py",
    "p/q/x.py",
    "build/x.py",
    "p/build/x.py",
  ];
  const project = Project.of({
    ...Object.fromEntries(names.map((name) => [name, INVALID])),
    ".gitignore": "\ufeffgen.py\r\n/top.py\r\nbuild/\r\n",
    "p/.gitignore": "!gen.py\n!build/\nq/*\n",
  });
  const walked = faults(project.report(["check"]));
  project.git("init");
  assert.deepEqual(walked, project.git("ls-files", "--others", "--exclude-standard", "*.py").trim().split("\n"));
});

test("--before compares two folders, even if one holds the other", () => {
  const project = Project.of({ ...SHOP, ...BREAK_TAX, ...under("old", SHOP) });
  assert.deepEqual(faults(project.report(["check", "--before", "old"])), ["shop.tax.add_tax"]);
  assert.match(project.refusal(["check", "--before", "."]), /earlier copy/);
});

test("--before sees an edit that keeps a file's size", () => {
  const after = Project.of({ ...SHOP, "shop/cart.py": SHOP["shop/cart.py"].replace("total", "tally") });
  assert.deepEqual(faults(after.report(["check", "--before", Project.of(SHOP).root])), ["shop.cart.total"]);
});

test("--patch agrees with git on the same change", () => {
  const moved = "def kept():\n    return 1\n\n\ndef also_kept():\n    return 2\n";
  const project = Project.committed({ ...SHOP, "shop/é x.py": "", "shop/moved.py": moved, "logo.png": "\0a" });
  project.git("mv", "shop/moved.py", "shop/here.py");
  project.commit({ ...BREAK_TAX, "shop/é x.py": INVALID, "logo.png": "\0b" });
  project.commit({ "shop/cart.py": null, "shop/empty.py": "", "shop/tax.py": "def add_tax(): ..." });
  const expected = project.report(["check", "--base", "HEAD~2"]);
  assert.deepEqual(faults(expected), ["shop.cart", "shop.moved", "shop.tax.add_tax", "shop/é x.py"]);
  const diffs = [[], ["--no-prefix"], ["--binary"], ["--unified=0"], ["--no-renames"]].map((how) => ["diff", ...how]);
  for (const command of [...diffs, ["format-patch", "--stdout"]]) {
    const input = project.git(...command, "HEAD~2");
    assert.deepEqual(project.report(["check", "--patch", "-"], { input }), expected, command.join(" "));
  }
});

test("--patch says when the folder does not contain it", () => {
  const project = Project.committed(SHOP).write(BREAK_TAX);
  project.write({ ...SHOP, "x.diff": project.git("diff") });
  assert.match(project.refusal(["check", "--patch", "x.diff"]), /does not contain x.diff: shop\/tax.py/);
});

test("a folder with no Python is inconclusive", () => {
  assert.equal(Project.of({ "README.md": "" }).report(["check"]).status, "inconclusive");
});
