// The playground, used through the keyboard and mouse in Chromium.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { after, before, describe, test } from "node:test";
import { check } from "greenproof";
import { ROOT } from "../support/project.mjs";
import { startSite } from "./site.mjs";

let site;
before(async () => {
  site = await startSite();
});
after(() => site?.stop());

/** A test on a fresh page, which must also log no error and request nothing but the site's files. */
function onPage(name, view, body, options) {
  test(name, async (t) => {
    const playground = await site.open(view, options);
    t.after(() => playground.page.close());
    await body(playground, playground.page);
    assert.deepEqual(playground.problems, []);
  });
}

const caret = (page) =>
  page.evaluate(() => {
    const { ariaLabel, value, selectionStart } = document.activeElement;
    return [ariaLabel, value.slice(selectionStart).split("\n")[0].trim()];
  });

function example(side) {
  const folder = join(ROOT, "examples", "change", side);
  const paths = readdirSync(folder, { recursive: true }).filter((path) => path.endsWith(".py"));
  return Object.fromEntries(paths.map((path) => [path.replaceAll(sep, "/"), readFileSync(join(folder, path))]));
}

async function mendExample(playground) {
  await playground.retype("After", "vat: float", "rate: float");
  await playground.retype("After", "+ vat", "+ rate");
  await playground.press("After", "billing/invoice.py");
  await playground.retype("After", "async ", "");
  await playground.press("After", "shop/_bank.py");
  await playground.retype("After", "repay", "refund");
  await playground.press("After", "tests/test_checkout.py");
  await playground.retype("After", "_bank", "checkout");
  await playground.press("After", "billing/invoice.py");
}

describe("API diff", () => {
  onPage("opens red, with a call that breaks and the version needed", "", async (playground) => {
    assert.equal(await playground.colour(), "red");
    assert.match(await playground.verdict.innerText(), /major/);
    assert.match((await playground.findings.locator(".witness").allInnerTexts()).join(), /add_tax\(.*rate=/);
  });

  onPage("shows the broken call, import and mock that the Node API returns", "diff", async (playground) => {
    const { diagnostics } = check({ before: example("before"), files: example("after") });
    assert.deepEqual(
      diagnostics.filter(({ severity }) => severity === "error").map(({ rule, path }) => `${rule} ${path}`),
      ["broken-call shop/checkout.py", "broken-import shop/returns.py", "stale-mock tests/test_checkout.py"],
    );
    assert.equal(await playground.headline(), "Fail");
    const shown = await playground.findings.allInnerTexts();
    assert.equal(shown.length, diagnostics.length);
    for (const { rule, message, help, evidence, ...location } of diagnostics) {
      const places = [location, ...evidence].map(({ path, line }) => `${path}:${line}`);
      const parts = [rule, message, help ?? "", ...places].map((part) => part.replaceAll("`", ""));
      assert.equal(shown.filter((text) => parts.every((part) => text.includes(part))).length, 1, message);
    }
  });

  onPage("turns green when the code is mended, and red when an edit breaks it", "diff", async (playground) => {
    await mendExample(playground);
    assert.equal(await playground.colour(), "green");
    assert.equal(await playground.findings.count(), 0);

    await playground.retype("After", "total(self)", "total(self, currency)");
    assert.equal(await playground.colour(), "red");
    assert.equal(await playground.headline(), "Fail");
    assert.match(await playground.region("Evidence").innerText(), /breaking-change.*currency/s);
  });

  onPage("evidence leads to its line, in another file and on the other side", "diff", async (_, page) => {
    await page
      .getByRole("figure", { name: /invoice.*before/ })
      .getByRole("button")
      .click();
    assert.deepEqual(await caret(page), ["Before: billing/invoice.py", "def send(self, address: str) -> None:"]);
  });

  onPage("files can be added, renamed and removed", "diff", async (playground) => {
    await mendExample(playground);
    await playground.name("Before", "Add file", "billing/née.py");
    await playground.editor("Before").fill("def refund(): ...\n");
    assert.equal(await playground.colour(), "red");

    await playground.name("After", "Add file", "billing/tax.py");
    assert.equal(await playground.region("After").getByRole("alert").innerText(), "billing/tax.py already exists.");
    await playground.name("After", "Add file", "billing/other.py");
    await playground.editor("After").fill("def refund(): ...\n");
    assert.equal(await playground.colour(), "red");
    await playground.name("After", "Rename", "billing/née.py");
    assert.equal(await playground.colour(), "green");

    await playground.press("After", "Remove");
    assert.equal(await playground.colour(), "red");
    await playground.notice.getByRole("button", { name: "Undo" }).click();
    assert.equal(await playground.colour(), "green");
  });

  onPage("bad input is named, and the next edit is checked", "diff", async (playground) => {
    await playground.editor("After").fill("def broken(:\n");
    assert.equal(await playground.colour(), "red");
    assert.match((await playground.findings.allInnerTexts()).join(), /syntax-error/);

    await playground.name("After", "Add file", "greenproof.toml");
    await playground.editor("After").fill("[");
    assert.equal(await playground.headline(), "Could not check");
    assert.match(await playground.verdict.innerText(), /greenproof\.toml/);
    await playground.editor("After").fill("");
    assert.equal(await playground.headline(), "Fail");
  });
});

describe("contracts", () => {
  onPage("shows the drift and the API, and writing the contract mends it", "contracts", async (playground) => {
    assert.equal(await playground.colour(), "red");
    assert.match((await playground.findings.allInnerTexts()).join(), /contract-drift.*add_tax/s);
    assert.match(await playground.region("Public API").innerText(), /def add_tax\(net: float, vat: float = 0\.2\)/);

    await playground.press("Contract", "Write INTERFACE.md");
    assert.equal(await playground.colour(), "green");
    assert.match(await playground.editor("Contract").inputValue(), /vat: float/);

    await playground.retype("Code", "0.2", "0.25");
    assert.equal(await playground.colour(), "red");
    await playground.retype("Code", "0.25", "0.2");
    assert.equal(await playground.colour(), "green");
    await playground.retype("Contract", "vat: float", "vat: int");
    assert.equal(await playground.colour(), "red");
  });

  onPage("no contract is no pass, and one can be written from nothing", "contracts", async (playground) => {
    await playground.press("Contract", "Remove");
    assert.notEqual(await playground.colour(), "green");
    await playground.press("Contract", "Write INTERFACE.md");
    assert.equal(await playground.colour(), "green");
  });
});

describe("citations", () => {
  onPage("withholds what the records do not say, and follows edits of both", "citations", async (playground) => {
    assert.equal(await playground.colour(), "red");
    assert.deepEqual(await playground.findings.locator(".badge").allInnerTexts(), [
      "stands",
      "stands",
      "withheld",
      "withheld",
    ]);
    assert.doesNotMatch(await playground.region("Checked answer").innerText(), /retried/);

    await playground.retype("Answer", "5 times", "3 times");
    await playground.retype("Answer", "The old timeout will return in version 3.0.", "");
    assert.equal(await playground.colour(), "green");
    assert.match(await playground.region("Checked answer").innerText(), /retried 3 times/);

    await playground.retype("Records", "2.4.0", "2.5.0");
    assert.equal(await playground.colour(), "red");
  });

  onPage("a passage leads to its line, past emoji", "citations", async (playground, page) => {
    await playground.editor("Records").fill("🎉🎉 Party.\nFailed uploads are now retried 5 times.");
    await playground.press("Records", "#212");
    await playground.headline();
    await playground.findings.nth(2).getByRole("button", { name: "CHANGELOG.md:2" }).press("Enter");
    assert.deepEqual(await caret(page), ["Records: CHANGELOG.md", "Failed uploads are now retried 5 times."]);
  });
});

describe("every view", () => {
  const MARKUP = '<img src="x" onerror="document.title=1">';

  onPage("markup in text and names stays text", "citations", async (playground, page) => {
    await playground.name("Records", "Rename", MARKUP);
    await playground.editor("Answer").fill(`It prints \`${MARKUP}\` [#212].`);
    await playground.headline();
    assert.ok((await playground.findings.innerText()).includes(MARKUP));
    await playground.press("Records", MARKUP);
    assert.equal(await page.locator("main img").count(), 0);
  });

  onPage("edits survive moving between views", "citations", async (playground, page) => {
    await playground.editor("Answer").fill("Mine.");
    await page.getByRole("link", { name: "Contracts" }).press("Enter");
    await playground.editor("Code").waitFor();
    await page.goBack();
    assert.equal(await playground.editor("Answer").inputValue(), "Mine.");
  });

  const phone = { viewport: { width: 360, height: 700 }, isMobile: true, hasTouch: true, colorScheme: "dark" };
  for (const view of ["diff", "contracts", "citations"]) {
    const fits = async (playground, page) => {
      assert.equal(await playground.colour(), "red");
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
      const clipped = (all) => all.filter((area) => area.scrollHeight > area.clientHeight + 1).length;
      assert.equal(await page.locator("textarea").evaluateAll(clipped), 0);
    };
    onPage(`${view} fits a phone`, view, fits, phone);
  }
});

describe("the worker", () => {
  /** Serves `script` in place of the worker's first `times` starts. */
  const faulty = (script, times) => ({
    prepare: (page) =>
      page.route("**/worker.js", (route) => route.fulfill({ contentType: "text/javascript", body: script }), { times }),
  });
  const CRASH = 'onmessage = () => postMessage({ crashed: "unreachable" });';

  const restarts = async (playground) => {
    assert.equal(await playground.headline(), "Fail");
    assert.match(await playground.notice.innerText(), /stopped \(unreachable\) and was restarted/);
  };
  onPage("is restarted after a crash, with a message", "citations", restarts, faulty(CRASH, 1));

  test("that keeps failing gives no verdict, and starts again at the next edit", async () => {
    const playground = await site.open("citations", faulty("throw new Error();", 2));
    assert.equal(await playground.headline(), "Could not check");
    await playground.retype("Answer", "5 times", "3 times");
    assert.equal(await playground.headline(), "Fail");
  });
});
