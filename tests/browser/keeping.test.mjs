// What lasts: saved work, links, the page itself offline, and the analyser through a crash.
import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { Project, ROOT } from "../support/project.mjs";
import { BROKEN, zipOf } from "./projects.mjs";
import { pageTests, startSite } from "./site.mjs";

const onPage = pageTests();

async function linkOf(playground) {
  await playground.press("Share");
  return playground.notice.getByRole("textbox", { name: "Link" }).inputValue();
}

describe("work", () => {
  onPage("survives other examples, other views and a reload", "impact", async (playground, page) => {
    await playground.paste("After", "in_the_example = 1");
    await playground.workspaces.selectOption({ index: 1 });
    await playground.open(zipOf(BROKEN));
    await playground.retype("Code", "rate=", "vat=");
    await playground.view("Citations");
    await page.goBack();
    await page.reload();
    assert.equal(await playground.headline(), "Pass");
    assert.match(await playground.text("Code"), /vat=0\.1/);
    await playground.workspaces.selectOption({ index: 0 });
    await playground.headline();
    assert.equal(await playground.text("After"), "in_the_example = 1");
  });

  onPage("that is deleted can be brought back, and otherwise stays deleted", "impact", async (playground, page) => {
    await playground.open(zipOf(BROKEN));
    await playground.press("Delete workspace");
    await playground.notice.getByRole("button", { name: "Undo" }).click();
    await page.reload();
    await playground.press("Delete workspace");
    await page.reload();
    await playground.headline();
    assert.doesNotMatch(await playground.workspaces.innerText(), /project\.zip/);
  });

  onPage("in one tab is not overwritten by another", "citations", async (playground, page) => {
    const other = await playground.newTab(page.url());
    await playground.paste("Answer", "From the first tab.");
    await other.editor("Answer").getByText("From the first tab.").waitFor();
    await other.retype("Records", "2.4.0", "9.9.9");
    await page.reload();
    await playground.headline();
    assert.equal(await playground.text("Answer"), "From the first tab.");
    assert.match(await playground.text("Records"), /9\.9\.9/);
  });
});

describe("a link", () => {
  onPage("carries a project, its edits and the view to another browser", "behaviour", async (playground, _, site) => {
    await playground.open(zipOf({ ...BROKEN, "shop/é.py": Buffer.from("# coding: latin-1\nx = '\xe9'\n", "latin1") }));
    await playground.retype("After", "0.1", "0.5");
    await playground.headline();
    const link = await linkOf(playground);
    assert.ok(link.startsWith(`${site.url}#behaviour/`));

    const friend = await site.open(link.split("#")[1]);
    await friend.headline();
    assert.equal(await friend.verdict.innerText(), await playground.verdict.innerText());
    assert.match(await friend.cards.innerText(), /0\.1 became 0\.5/);
    await friend.page.reload();
    await friend.view("Impact");
    await friend.workspaces.selectOption({ label: "Shared: project.zip" });
    await friend.press("Nothing (audit)");
    await friend.headline();
    assert.deepEqual(await friend.cards.locator(".rule").allInnerTexts(), ["broken-call"]);
    assert.deepEqual(friend.problems, []);
    await friend.page.close();
  });

  onPage("never destroys work, and one cut short is named", "citations", async (playground, page) => {
    const link = await linkOf(playground);
    await playground.paste("Answer", "Mine.");
    await page.goto(link.slice(0, -40));
    await playground.notice.getByText("cut short or damaged").waitFor();
    await page.goto(link);
    await playground.editor("Answer").getByText("Version 2.4.0").waitFor();
    await playground.workspaces.selectOption({ index: 0 });
    await playground.editor("Answer").getByText("Mine.").waitFor();
  });

  onPage("is refused for a project that is too large", "impact", async (playground) => {
    await playground.open(zipOf({ ...BROKEN, "a.bin": new Uint8Array(4e6), "b.bin": new Uint8Array(4e6) }));
    await playground.press("Share");
    await playground.notice.getByText("too large for a link").waitFor();
  });
});

test("the page picks up a new release, and then works with no server", async (t) => {
  const copy = Project.of().root;
  cpSync(join(ROOT, "site"), copy, { recursive: true });
  const site = await startSite(copy);
  t.after(() => site.stop());
  const playground = await site.open("impact");
  const { page } = playground;
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await playground.paste("After", "mine = 1");

  const rewrite = (name, from, to) =>
    writeFileSync(join(copy, name), readFileSync(join(copy, name), "utf8").replace(from, to));
  rewrite("index.html", 'lang="en"', 'lang="en-GB"');
  rewrite("offline.js", /"[0-9a-f]{16}"/, '"next"');
  await page.reload();
  await playground.notice.getByText("A new version").waitFor();
  assert.equal(await page.locator("html").getAttribute("lang"), "en");
  await playground.press("Reload");
  await page.locator("html[lang=en-GB]").waitFor();
  assert.equal((await page.evaluate(() => caches.keys())).length, 1);

  await site.stopServer();
  const tab = await playground.newTab(`${site.url}index.html#impact`);
  assert.equal(await tab.text("After"), "mine = 1");
  await tab.open(zipOf(BROKEN));
  assert.equal(await tab.headline(), "Fail");
  assert.deepEqual(playground.problems, []);
});

describe("the analyser", () => {
  /** Serves `script` in place of the worker's first `times` starts. */
  const faulty = (script, times) => ({
    prepare: (page) =>
      page.route("**/analyser.js", (route) => route.fulfill({ contentType: "text/javascript", body: script }), {
        times,
      }),
  });
  const CRASH = 'onmessage = () => postMessage({ crashed: "unreachable" });';

  const restarts = async (playground) => {
    assert.equal(await playground.headline(), "Fail");
    assert.match(await playground.notice.innerText(), /stopped \(unreachable\) and was restarted/);
  };
  onPage("is restarted after a crash, with a message", "citations", restarts, faulty(CRASH, 1));

  const givesUp = async (playground) => {
    assert.equal(await playground.headline(), "Could not check");
    await playground.press("Check again");
    assert.equal(await playground.headline(), "Fail");
  };
  onPage("that keeps failing gives no verdict, until asked again", "citations", givesUp, faulty(CRASH, 2));
});
