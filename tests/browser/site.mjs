// The built site in Chromium, served under a sub-path as on GitHub Pages.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { context } from "esbuild";
import { launch } from "../support/chromium.mjs";
import { ROOT } from "../support/project.mjs";
import { Playground } from "./playground.mjs";

export async function startSite(built = join(ROOT, "site")) {
  const folder = mkdtempSync(join(tmpdir(), "greenproof-site-"));
  symlinkSync(built, join(folder, "sub-path"), "junction");
  const browser = await launch();
  const server = await context({ logLevel: "silent" });
  const { port } = await server.serve({ servedir: folder, host: "127.0.0.1", port: 0 });
  const url = `http://127.0.0.1:${port}/sub-path/`;
  return {
    url,
    /** In a new browser profile. `prepare` gets Playwright's page before it loads; other options go to its context. */
    async open(view, { prepare, ...options } = {}) {
      const profile = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...options });
      const playground = new Playground(await profile.newPage(), url);
      await prepare?.(playground.page);
      await playground.page.goto(`${url}#${view}`);
      return playground;
    },
    stopServer: () => server.dispose(),
    async stop() {
      await browser.close();
      await server.dispose();
      rmSync(folder, { recursive: true });
    },
  };
}

/** Gives `onPage`: a test on a fresh page, which must also log no error and request nothing but the site's files. */
export function pageTests() {
  let site;
  before(async () => {
    site = await startSite();
  });
  after(() => site?.stop());
  return (name, view, body, options) =>
    test(name, async (t) => {
      const playground = await site.open(view, { serviceWorkers: "block", ...options });
      t.after(() => playground.page.context().close());
      await playground.headline();
      await body(playground, playground.page, site);
      assert.deepEqual(playground.problems, []);
    });
}
