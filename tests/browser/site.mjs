// The built site in Chromium, served under a sub-path as on GitHub Pages.
import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { context } from "esbuild";
import { launch } from "../support/chromium.mjs";
import { ROOT } from "../support/project.mjs";

export async function startSite() {
  const folder = mkdtempSync(join(tmpdir(), "greenproof-site-"));
  symlinkSync(join(ROOT, "site"), join(folder, "sub-path"), "junction");
  const browser = await launch();
  const server = await context({ logLevel: "silent" });
  const { port } = await server.serve({ servedir: folder, host: "127.0.0.1", port: 0 });
  const url = `http://127.0.0.1:${port}/sub-path/`;
  return {
    url,
    /** `prepare` gets Playwright's page before it loads; other options go to its context. */
    async open(view, { prepare, ...options } = {}) {
      const playground = new Playground(await browser.newPage(options), url);
      await prepare?.(playground.page);
      await playground.page.goto(`${url}#${view}`);
      return playground;
    },
    async stop() {
      await browser.close();
      await server.dispose();
      rmSync(folder, { recursive: true });
    },
  };
}

/** The page as a user finds things in it: by role and name. */
class Playground {
  /** Errors, policy violations and requests for anything but the site's own files. */
  problems = [];

  constructor(page, url) {
    this.page = page;
    this.verdict = page.getByRole("status", { name: "Verdict" });
    this.notice = page.getByRole("status", { name: "Notice" });
    this.findings = page.getByRole("article");
    page.on("pageerror", (error) => this.problems.push(error.message));
    page.on("console", (message) => message.type() === "error" && this.problems.push(message.text()));
    page.context().on("request", (request) => {
      const own = request.method() === "GET" && request.url().startsWith(url) && !request.url().includes("?");
      if (!own) this.problems.push(`requested ${request.url()}`);
    });
  }

  region(name) {
    return this.page.getByRole("region", { name, exact: true });
  }

  editor(pane) {
    return this.region(pane).getByRole("textbox", { name: `${pane}:` });
  }

  press(pane, name) {
    return this.region(pane).getByRole("button", { name, exact: true }).click();
  }

  /** Selects the first `old` in a pane's open document and types over it, key by key. */
  async retype(pane, old, text) {
    await this.editor(pane).evaluate((textarea, old) => {
      const start = textarea.value.indexOf(old);
      if (start < 0) throw new Error(`no ${old} in ${textarea.value}`);
      textarea.focus();
      textarea.setSelectionRange(start, start + old.length);
    }, old);
    await (text ? this.page.keyboard.type(text) : this.page.keyboard.press("Delete"));
  }

  /** Answers the form that a pane's Add or Rename button opens. */
  async name(pane, button, name) {
    await this.press(pane, button);
    await this.region(pane).getByLabel("Name").fill(name);
    await this.page.keyboard.press("Enter");
  }

  /** The verdict's headline, once it is for the current text. */
  headline() {
    return this.verdict.and(this.page.locator("[aria-busy=false]")).locator("strong").textContent();
  }

  /** The colour that the verdict is drawn in, once it is for the current text. */
  async colour() {
    await this.headline();
    const colour = await this.verdict.evaluate((element) => getComputedStyle(element).borderTopColor);
    const [red, green, blue] = colour.match(/\d+/g).map(Number);
    if (red > green + 80) return "red";
    return green > Math.max(red, blue) + 30 ? "green" : colour;
  }
}
