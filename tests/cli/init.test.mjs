// `init`, and its hook under real commits.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import { ENV, Project, under } from "../support/project.mjs";

const tax = (parameters, body = "amount") => `def add_tax(${parameters}):\n    return ${body}\n`;
const FILES = {
  "shop/__init__.py": "",
  "shop/_tax.py": tax("amount, rate"),
  "shop/cart.py": "from shop._tax import add_tax\n\n\ndef total():\n    return add_tax(1, rate=2)\n",
  "shop/old.py": "from shop._tax import add_tax\n\nadd_tax()\n",
};
const BAD = { "shop/_tax.py": tax("amount, percent") };
const GOOD = { "shop/_tax.py": tax("amount, rate", "amount * rate") };
const LOG = "ran.log";

/** Commits through the hooks. Returns whether git made the commit, and what was printed. */
function commit(project, files, env = {}) {
  project.write(files).git("add", "--", ...Object.keys(files));
  const done = spawnSync("git", ["commit", "-m", "x"], {
    cwd: project.root,
    env: { ...ENV, ...env },
    encoding: "utf8",
  });
  return { isMade: done.status === 0, said: done.stdout + done.stderr };
}

/** Runs `init` twice, commits what it wrote, and holds the hook to a bad commit and a good one. */
function assertGuards(project, folder = ".") {
  const first = project.report(["init", folder]);
  assert.equal(first.hook.state, "installed");
  const second = project.report(["init", folder]);
  assert.deepEqual([second.hook.state, second.files], ["unchanged", []]);
  project.commit();
  const bad = commit(project, under(folder, BAD));
  assert.ok(!bad.isMade && /no longer accepts `rate`.*commit blocked/s.test(bad.said), bad.said);
  rmSync(project.path(LOG), { force: true });
  const good = commit(project, under(folder, GOOD));
  assert.ok(good.isMade, good.said);
  assert.equal(good.said.match(/^pass/gm).length, 1);
  return first.hook;
}

function executable(project, path, text) {
  chmodSync(project.write({ [path]: text }).path(path), 0o755);
}

const logOf = (project) => readFileSync(project.path(LOG), "utf8");

test("the hook blocks a bad commit, and lets a good one and a docs-only one through", () => {
  const project = Project.committed(FILES);
  assertGuards(project);
  assert.equal(project.report(["check", "--all"]).checked.baselined, 1);
  assert.ok(commit(project, { "README.md": "# Shop\n" }).isMade);
  project.write(BAD);
  assert.ok(commit(project, { "README.md": "Only what is staged counts.\n" }).isMade);
  assert.throws(() => project.git("commit", "--all", "-m", "x"), /commit blocked/);
});

test("--dry-run names what init writes, and writes nothing", () => {
  const project = Project.committed({ ...FILES, Procfile: "web: python -m shop.cart\n" });
  const planned = project.report(["init", "--dry-run"]);
  assert.equal(project.git("status", "--porcelain"), "");
  assert.ok(
    !existsSync(project.path(".git/hooks/pre-commit")) && !existsSync(project.path(".git/greenproof-launcher")),
  );
  assert.match(project.run(["init", "--dry-run"]).stdout, /^Dry run.*created shop\/INTERFACE.md.*application = true/s);
  assert.deepEqual(project.report(["init"]), { ...planned, dry_run: false });
});

test("inconclusive lets a commit through and says so; bad settings and a missing Greenproof block it", () => {
  const project = Project.committed({ ...FILES, "greenproof.toml": 'exclude = ["gen/"]\n' });
  project.report(["init"]);
  project.commit();
  const excluded = commit(project, { "gen/a.py": "" });
  assert.ok(excluded.isMade && excluded.said.includes("inconclusive, which does not block"), excluded.said);
  const misspelt = commit(project, { "greenproof.toml": "exclud = []\n" });
  assert.ok(!misspelt.isMade && misspelt.said.includes("did you mean `exclude`?"), misspelt.said);
  rmSync(project.path(".git/greenproof-launcher"));
  const missing = commit(project, { "greenproof.toml": "" }, { PATH: "/usr/bin:/bin" });
  assert.ok(!missing.isMade && missing.said.includes("greenproof: not found"), missing.said);
});

test("a shell hook that is already there still runs, and still blocks", () => {
  const project = Project.committed(FILES);
  const own = `#!/usr/bin/env bash\nset -eu\nbasename "$0" >> ${LOG}\nexec test ! -e stop\n`;
  executable(project, ".git/hooks/pre-commit", own);
  assertGuards(project);
  assert.equal(logOf(project), "pre-commit\n");
  assert.ok(!commit(project, { stop: "" }).isMade);
});

test("a hook in another language, or behind a link, is renamed and still runs", () => {
  const foreign = Project.committed(FILES);
  executable(foreign, ".git/hooks/pre-commit", `#!/usr/bin/env python3\nopen("${LOG}", "a").write("ran")\n`);
  const linked = Project.committed(FILES);
  const script = `#!/bin/sh\nprintf ran >> ${LOG}\n`;
  executable(linked, "tools/hook", script);
  symlinkSync("../../tools/hook", linked.path(".git/hooks/pre-commit"));
  for (const project of [foreign, linked]) {
    assertGuards(project);
    assert.equal(logOf(project), "ran");
  }
  assert.equal(readFileSync(linked.path("tools/hook"), "utf8"), script);
});

test("a hook that was switched off is kept, and stays off", () => {
  const project = Project.committed(FILES).write({ ".git/hooks/pre-commit": "#!/bin/sh\nexit 1\n" });
  assertGuards(project);
  assert.ok(existsSync(project.path(".git/hooks/pre-commit.before-greenproof")));
});

test("husky's and the pre-commit framework's own scripts are left alone", () => {
  const husky = Project.committed({ ...FILES, ".husky/pre-commit": `printf ran >> ${LOG}\n` });
  husky.write({ ".husky/_/h": "sh -e .husky/pre-commit\n" }).git("config", "core.hooksPath", ".husky/_");
  executable(husky, ".husky/_/pre-commit", '#!/bin/sh\n. "$(dirname "$0")/h"\n');
  assert.equal(assertGuards(husky).path, ".husky/pre-commit");
  assert.ok(!readFileSync(husky.path(".husky/pre-commit"), "utf8").includes(process.execPath));

  const framework = Project.committed(FILES);
  const generated = `#!/bin/sh\n# File generated by pre-commit\nprintf ran >> ${LOG}\nexec "$0.legacy"\n`;
  executable(framework, ".git/hooks/pre-commit", generated);
  assert.equal(assertGuards(framework).path, ".git/hooks/pre-commit.legacy");
  assert.deepEqual([logOf(husky), logOf(framework)], ["ran", "ran"]);
});

test("core.hooksPath, a linked worktree, and two projects in subfolders with awkward names", () => {
  const odd = "it's $a b";
  const monorepo = Project.committed({ ...under(odd, FILES), ...under("other", FILES) });
  monorepo.git("config", "core.hooksPath", "my hooks");
  assert.equal(assertGuards(monorepo, odd).path, "../my hooks/pre-commit");
  assert.equal(monorepo.at("other").report(["init"]).hook.state, "installed");
  monorepo.commit();
  assert.ok(!commit(monorepo.at("other"), BAD).isMade);
  assert.ok(!commit(monorepo, { ...under("other", GOOD), ...under(odd, BAD) }).isMade);

  const [main, linked] = [Project.committed(FILES), Project.of()];
  main.git("worktree", "add", "-b", "side", linked.root);
  assertGuards(linked);
  assert.ok(!commit(main, BAD).isMade);
});

test("where a hook would do harm, init says what to add by hand", () => {
  const shared = Project.of();
  shared.write({ config: `[core]\nhooksPath = "${shared.path("hooks")}"\n` });
  const dispatched = Project.committed(FILES);
  executable(dispatched, "tools/hooks", '#!/bin/sh\nrun "$(basename "$0")"\n');
  symlinkSync("../../tools/hooks", dispatched.path(".git/hooks/pre-commit"));
  const reports = [
    Project.committed(FILES).report(["init"], { env: { GIT_CONFIG_GLOBAL: shared.path("config") } }),
    dispatched.report(["init"]),
  ];
  for (const report of reports) {
    assert.deepEqual([report.status, report.hook.state], ["inconclusive", "refused"]);
    assert.match(report.summary, /greenproof check '.' --staged/);
  }
  assert.ok(!existsSync(shared.path("hooks")));
});

test("outside git there is no hook, and without Python nothing is written", () => {
  assert.equal(Project.of(FILES).report(["init"]).hook, null);
  const empty = Project.committed({ "README.md": "" });
  assert.equal(empty.report(["init"]).status, "inconclusive");
  assert.ok(!existsSync(empty.path(".git/hooks/pre-commit")));
});
