// The user's own files: folders, zips and dropped files.
import assert from "node:assert/strict";
import { describe } from "node:test";
import { check } from "greenproof";
import { corpus } from "../support/corpus.mjs";
import { INVALID, Project, under } from "../support/project.mjs";
import { BROKEN, corruptedZip, filesIn, SOUND, understated, zipOf } from "./projects.mjs";
import { pageTests } from "./site.mjs";

const onPage = pageTests();
const rules = (playground) => playground.cards.and(playground.page.locator(".error")).locator(".rule").allInnerTexts();
const paths = (page) =>
  page.getByRole("treeitem").evaluateAll((all) => all.map(({ title }) => title).filter((path) => !path.endsWith("/")));

describe("a project", () => {
  const CLUTTER = {
    ".gitignore": "build/\n*.gen.py\n",
    "shop/.gitignore": "!kept.gen.py\n",
    "shop/kept.gen.py": "",
    "shop/lost.gen.py": INVALID,
    "build/shop.py": INVALID,
    "env/pyvenv.cfg": "",
    "env/lib/six.py": INVALID,
    "node_modules/gyp.py": INVALID,
  };
  const files = { ...BROKEN, ...CLUTTER };
  const sources = {
    zip: () => zipOf({ ...under("shop-main", files), "__MACOSX/shop-main/._x.py": INVALID }),
    folder: () => Project.of(files).root,
  };
  for (const [kind, source] of Object.entries(sources)) {
    onPage(`from a ${kind} is audited as the command audits it`, "impact", async (playground, page) => {
      await playground.open(source());
      assert.equal(await playground.headline(), "Fail");
      assert.deepEqual(
        await paths(page),
        [".gitignore", "shop/.gitignore", ...Object.keys(BROKEN), "shop/kept.gen.py"].sort(),
      );
      const { diagnostics, summary } = Project.of(files).report(["check", "--all"]);
      assert.equal(await playground.cards.count(), diagnostics.length);
      assert.ok((await playground.verdict.innerText()).includes(summary));
    });
  }

  onPage("can be opened on either side, and replacing a side can be undone", "impact", async (playground) => {
    await playground.open(zipOf(SOUND), "Before");
    assert.equal(await playground.headline(), "Pass");
    await playground.drop([Project.of(BROKEN).root], "After");
    assert.equal(await playground.headline(), "Fail");
    assert.deepEqual(await rules(playground), ["broken-call"]);
    await playground.notice.getByRole("button", { name: "Undo" }).click();
    assert.equal(await playground.headline(), "Pass");
  });

  onPage("that is itself a package keeps its name", "impact", async (playground) => {
    await playground.open(Project.of(BROKEN).path("shop"));
    await playground.headline();
    assert.deepEqual(await rules(playground), ["broken-call"]);
  });

  onPage("is analysed as bytes, and what is not UTF-8 cannot be damaged", "impact", async (playground) => {
    const latin = Buffer.from("# coding: latin-1\r\nfrom shop.tax import caf\xe9\r\n", "latin1");
    await playground.open(zipOf({ ...SOUND, "shop/menu.py": latin, "logo.png": Buffer.from([137, 0, 1]) }));
    await playground.headline();
    assert.match(await playground.cards.first().innerText(), /broken-import.*café/s);
    await playground.file("shop/menu.py").click();
    await playground.editor("Code").pressSequentially("typed");
    assert.doesNotMatch(await playground.text("Code"), /typed/);
    assert.match(await playground.region("Code").innerText(), /Read-only/);
  });

  onPage("that cannot be opened is refused by cause, and nothing is lost", "impact", async (playground) => {
    await playground.paste("After", "mine = 1");
    const refusals = [
      [Project.of({ "a.zip": "not a zip" }).path("a.zip"), /damaged, encrypted or no zip/],
      [zipOf({ "../up.py": "" }), /\.\.\/up\.py, which is not a path inside/],
      [zipOf({}), /holds no files/],
      [corruptedZip(), /damaged.*fails its checksum/],
      [zipOf({ "huge.py": new Uint8Array(257e6) }), /larger than 256 MB/],
      [understated(zipOf({ "bomb.py": new Uint8Array(20e6) })), /the size of bomb\.py is false/],
    ];
    for (const [path, cause] of refusals) {
      await playground.open(path);
      assert.match(await playground.notice.innerText(), cause);
    }
    await playground.drop([Project.of({ "old.md": Buffer.from("café", "latin1") }).path("old.md")]);
    await playground.notice.getByText(/not valid UTF-8/).waitFor();
    assert.equal(await playground.text("After"), "mine = 1");
  });

  onPage("as large as Django shows progress, can be cancelled, and ends", "impact", async (playground, page) => {
    const django = filesIn(corpus("django-5.2"));
    await playground.open(zipOf(django));
    await playground.verdict.getByRole("progressbar").waitFor();
    await playground.press("Cancel");
    assert.equal(await playground.headline(), "Cancelled");
    await playground.press("Check again");
    await page.getByRole("searchbox").fill("text.py");
    await playground.file("django/utils/text.py").click();
    assert.match(await playground.text("Code"), /^import gzip/);
    page.setDefaultTimeout(180_000);
    await playground.headline();
    assert.ok((await playground.verdict.innerText()).includes(check({ files: django }).summary));
  });
});

describe("a dropped file", () => {
  onPage("is read as a patch or a review, as Windows saves them too", "findings", async (playground) => {
    const review = [{ id: "é1", path: "shop/cart.py", line: 99, message: "`missing()` can fail", quote: "missing()" }];
    const patch = `--- a/shop/tax.py\n+++ b/shop/tax.py\n@@ -1 +1 @@\n-${SOUND["shop/tax.py"]}+${BROKEN["shop/tax.py"]}`;
    const dropped = Project.of({
      "review.json": `\ufeff${JSON.stringify(review)}`,
      "change.diff": Buffer.from(`\ufeff${patch.replaceAll("\n", "\r\n")}`, "utf16le"),
    });
    await playground.drop([zipOf(BROKEN)]);
    assert.equal(await playground.headline(), "Nothing to check yet");
    await playground.drop([dropped.path("review.json"), dropped.path("change.diff")]);
    await playground.headline();
    assert.match(await playground.cards.innerText(), /é1.*refuted/s);
    await playground.view("Impact");
    await playground.headline();
    assert.deepEqual(await rules(playground), ["broken-call"]);
  });

  onPage("is read as an answer or as records", "citations", async (playground) => {
    const dropped = Project.of({ "a.txt": "It has 3 doors [1].", "r.jsonl": '{"id": 1, "text": "It has 3 doors."}\n' });
    await playground.drop([dropped.path("a.txt")], "Answer");
    assert.equal(await playground.colour(), "red");
    await playground.drop([dropped.path("r.jsonl")]);
    assert.equal(await playground.colour(), "green");
  });
});

describe("hostile text", () => {
  const MARKUP = '<img src="x" onerror="document.title=1">';

  onPage("in names, code, reviews and answers stays text", "impact", async (playground, page) => {
    const isInert = async () => {
      await playground.headline();
      assert.ok((await playground.region("Evidence").innerText()).includes(MARKUP));
      assert.equal(await page.locator("main img, main script, main a").count(), 0);
    };
    const code = `from shop.tax import gone  # ${MARKUP}\n`;
    await playground.open(zipOf({ ...SOUND, [`${MARKUP}.py`]: code, "shop/x.py": code, constructor: "" }, "<b>.zip"));
    await playground.file("shop/x.py").click();
    await isInert();
    await playground.press("Module graph");
    await isInert();
    await playground.view("Findings");
    const message = `[link](javascript:alert(1)) \`${MARKUP}\``;
    await playground.paste("Findings", JSON.stringify([{ id: MARKUP, path: "shop/x.py", line: 1, message }]));
    await isInert();
    assert.ok((await playground.labels("Code").innerText()).includes(MARKUP));
    await playground.view("Citations");
    await playground.paste("Answer", `It prints \`${MARKUP}\` [#212].`);
    await isInert();
  });

  onPage("could not run or call out even if it became markup", "impact", async (playground, page) => {
    const blocked = await page.evaluate(async () => {
      const directives = [];
      document.addEventListener("securitypolicyviolation", (event) => directives.push(event.effectiveDirective));
      document.body.append(Object.assign(document.createElement("script"), { text: "document.title = 1" }));
      document.body.append(Object.assign(document.createElement("style"), { textContent: "* { color: red }" }));
      await fetch("data:,another origin").catch(() => {});
      while (directives.length < 3) await new Promise((resolve) => setTimeout(resolve, 10));
      return directives;
    });
    assert.deepEqual(blocked.sort(), ["connect-src", "script-src-elem", "style-src-elem"]);
    assert.ok(playground.problems.splice(0).length >= 3, "the tests' own watch notices violations");
  });
});
