// `greenproof playground`, from the packed and installed package.
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { launch } from "../support/chromium.mjs";
import { ENV, Project, ROOT } from "../support/project.mjs";
import { Playground } from "./playground.mjs";

test("the installed package serves the page, and nothing else, on loopback", async (t) => {
  const npm = (cwd, ...args) => execFileSync("npm", args, { cwd, env: ENV, stdio: "pipe" });
  const [packed, user] = [Project.of(), Project.of({ "package.json": "{}", "secret.py": "" })];
  npm(ROOT, "pack", "--ignore-scripts", "--pack-destination", packed.root);
  npm(user.root, "install", "--no-audit", "--no-fund", "--offline", packed.path(readdirSync(packed.root)[0]));
  const command = [user.path("node_modules/greenproof/dist/cli.cjs"), "playground", "--port"];
  const server = spawn(process.execPath, [...command, "0"], { cwd: user.root, stdio: ["ignore", "pipe", "inherit"] });
  t.after(() => server.kill());
  const [url, port] = String(await once(server.stdout, "data")).match(/http:\/\/127\.0\.0\.1:(\d+)\//);

  const browser = await launch();
  t.after(() => browser.close());
  const playground = new Playground(await browser.newPage(), url);
  await playground.page.goto(url);
  assert.equal(await playground.headline(), "Fail");
  assert.deepEqual(playground.problems, []);

  for (const path of ["secret.py", "..%2Fpackage.json", "%"]) assert.equal((await fetch(url + path)).status, 404);
  assert.equal((await fetch(url, { method: "POST" })).status, 405);
  const second = spawnSync(process.execPath, [...command, port], { encoding: "utf8" });
  assert.equal(second.status, 2);
  assert.match(second.stderr, /it is in use\. Choose another with --port/);
});
