// The package as users get it, used from a folder outside the checkout.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, statSync, utimesSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { BREAK_TAX, ENV, faults, Project, ROOT, SHOP } from "../support/project.mjs";

const run = (project, program, args, env) =>
  execFileSync(program, args, { cwd: project.root, env: { ...ENV, ...env }, encoding: "utf8", stdio: "pipe" });

function install(source, env) {
  const user = Project.of({ "package.json": "{}" });
  run(user, "npm", ["install", "--no-audit", "--no-fund", "--prefer-offline", source], env);
  return user;
}

function assertChecks(user) {
  const project = Project.committed(SHOP).write(BREAK_TAX);
  const report = run(project, user.path("node_modules/.bin/greenproof"), ["check", "--format", "json"]);
  assert.deepEqual(faults(JSON.parse(report)), ["shop.tax.add_tax"]);
}

const USE = `
const status: "pass" | "fail" | "inconclusive" = check({ files: { "a.py": "x = 1" } }).status;
console.log(status);
export function misuse(): void {
  // @ts-expect-error: files are text or bytes
  check({ files: { "a.py": 1 } });
  // @ts-expect-error: only cite has verdicts
  check({ files: {} }).verdicts;
}`;

test("the packed tarball", async (t) => {
  const packed = Project.of();
  run({ root: ROOT }, "npm", ["pack", "--ignore-scripts", "--pack-destination", packed.root]);
  const user = install(packed.path(readdirSync(packed.root)[0]));

  await t.test("runs check, with no other package", () => {
    assertChecks(user);
    assert.deepEqual(
      readdirSync(user.path("node_modules")).filter((name) => !name.startsWith(".")),
      ["greenproof"],
    );
  });

  await t.test("is typed and runs as an ES module and as CommonJS", () => {
    const source = `import { check } from "greenproof";${USE}`;
    user.write({ "a.mts": source, "a.cts": source, "b.ts": `import { check } from "greenproof/browser";${USE}` });
    const tsc = (...args) => {
      const command = [join(ROOT, "node_modules/typescript/bin/tsc"), "--strict", ...args];
      const { status, stdout } = spawnSync(process.execPath, command, { cwd: user.root, encoding: "utf8" });
      assert.equal(status, 0, stdout);
    };
    tsc("--module", "node16", "a.mts", "a.cts");
    tsc("--module", "preserve", "--noEmit", "b.ts");
    for (const file of ["a.mjs", "a.cjs"]) assert.equal(run(user, process.execPath, [file]), "pass\n");
  });
});

test("an install from a git URL builds the package and runs check", (t) => {
  const started = new Date();
  const listed = run({ root: ROOT }, "git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  const paths = listed.split("\0").filter((path) => path && existsSync(join(ROOT, path)));
  const copy = Project.of();
  for (const path of paths) cpSync(join(ROOT, path), copy.path(path));
  copy.git("init");

  // The checkout's target folder saves compiling the dependencies. Cargo goes by file times, so a source
  // that is edited meanwhile must end up newer than what this build leaves there.
  const env = { CARGO_TARGET_DIR: resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target") };
  t.after(() => {
    for (const file of paths.map((path) => join(ROOT, path))) {
      if (statSync(file, { throwIfNoEntry: false })?.mtime > started) utimesSync(file, new Date(), new Date());
    }
  });
  assertChecks(install(`git+${pathToFileURL(copy.commit().root)}`, env));
});
