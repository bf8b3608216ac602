import assert from "node:assert/strict";
import { chmodSync, existsSync, readFileSync, renameSync, symlinkSync, utimesSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { BREAK_CART, BREAK_TAX, CLI, faults, INVALID, Project, SHOP, under } from "../support/project.mjs";

const TAX = "shop.tax.add_tax";
const CART = "shop.cart.total";
const check = (project, ...args) => faults(project.report(["check", ...args]));

test("a clean tree is inconclusive unless a change is named", () => {
  const project = Project.committed(SHOP);
  assert.equal(project.report(["check"]).status, "inconclusive");
  assert.equal(project.report(["check", "--base", "HEAD"]).status, "pass");
  assert.equal(project.report(["check", "--staged"]).status, "pass");
  assert.equal(project.report(["check", "--all", "--no-cache"]).status, "pass");
});

test("new file times, modes and line endings that git converts are no change", () => {
  const project = Project.committed({ ...SHOP, ".gitattributes": "*.py eol=crlf\n" });
  project.write({ "shop/tax.py": null }).git("checkout", ".");
  utimesSync(project.path("shop/tax.py"), 1, 1);
  chmodSync(project.path("shop/cart.py"), 0o755);
  const index = readFileSync(project.path(".git/index"));
  assert.equal(project.report(["check"]).status, "inconclusive");
  assert.equal(project.report(["check", "--staged"]).checked.changed, 0);
  assert.deepEqual(readFileSync(project.path(".git/index")), index, "git was let write its index");
});

test("a staged edit that the working tree takes back is no change", () => {
  const project = Project.committed(SHOP).write(BREAK_TAX);
  project.git("add", ".");
  assert.deepEqual(check(project), [TAX]);
  utimesSync(project.path("shop/tax.py"), 1, 1);
  assert.deepEqual(check(project), [TAX]);
  assert.equal(project.write(SHOP).report(["check"]).status, "inconclusive");
});

test("edited, deleted and untracked files are judged, and ignored ones are not", () => {
  const project = Project.committed({ ...SHOP, ".gitignore": "build/\n" });
  project.write({ ...BREAK_TAX, "shop/cart.py": null, "shop/né w.py": INVALID, "build/x.py": INVALID });
  assert.deepEqual(check(project), ["shop.cart", TAX, "shop/né w.py"]);
});

test("a file that only left the index, or was added and then deleted, breaks nothing", () => {
  const project = Project.committed(SHOP).write({ "shop/brief.py": INVALID });
  project.git("rm", "--cached", "shop/tax.py");
  project.git("add", "shop/brief.py");
  project.write({ "shop/brief.py": null });
  assert.equal(project.report(["check"]).status, "inconclusive");
  assert.deepEqual(check(project, "--staged"), ["shop.tax", "shop/brief.py"]);
});

test("--staged reads the index, not the working tree", () => {
  const project = Project.committed(SHOP).write(BREAK_TAX);
  project.git("add", ".");
  project.write({ ...SHOP, ...BREAK_CART, "shop/later.py": INVALID, "shop/untracked.py": INVALID });
  project.git("add", "--intent-to-add", "shop/later.py");
  assert.deepEqual(check(project, "--staged"), [TAX]);
  assert.deepEqual(check(project), [CART, "shop/later.py", "shop/untracked.py"]);
});

test("--base measures from the merge base", () => {
  const project = Project.committed(SHOP);
  project.git("branch", "topic");
  project.commit({ "shop/newer.py": "def added_on_main(): ...\n" }).git("checkout", "topic");
  project.commit(BREAK_TAX).write(BREAK_CART);
  assert.deepEqual(check(project, "--base", "main"), [CART, TAX]);
  assert.deepEqual(check(project, "--base", "main", "--staged"), [TAX]);
});

test("--all takes in faults that were already committed", () => {
  const project = Project.committed({ ...SHOP, "shop/old.py": INVALID }).write(BREAK_TAX);
  assert.deepEqual(check(project), [TAX]);
  assert.deepEqual(check(project, "--all"), ["shop/old.py"]);
  assert.deepEqual(check(project, "--all", "--base", "HEAD"), [TAX, "shop/old.py"]);
});

test("a first commit is compared with nothing", () => {
  const project = Project.of({ ...SHOP, "shop/bad.py": INVALID });
  project.git("init");
  assert.deepEqual(check(project), ["shop/bad.py"]);
  project.git("add", ".");
  assert.deepEqual(check(project, "--staged"), ["shop/bad.py"]);
  assert.match(project.refusal(["check", "--base", "main"]), /no commit yet/);
});

test("a subfolder of a monorepo is a project of its own, and annotations name it", () => {
  const repository = Project.committed(under("services/api", SHOP));
  repository.write({ ...under("services/api", BREAK_TAX), "services/web/bad.py": INVALID });
  assert.deepEqual(check(repository, "services/api"), [TAX]);
  assert.equal(repository.report(["check", "services/api"]).diagnostics[0].path, "shop/tax.py");
  assert.match(repository.at("services/api").run(["check", "--format", "github"]).stdout, /file=services\/api\/shop/);
});

test("a folder that git ignores is audited as one outside git", () => {
  const repository = Project.committed({ ".gitignore": "vendor/\n" }).write({ "vendor/lib/bad.py": INVALID });
  assert.deepEqual(check(repository, "vendor/lib"), ["bad.py"]);
  assert.match(repository.refusal(["check", "vendor/lib", "--staged"]), /ignored by it/);
});

test("a submodule is another project", () => {
  const library = Project.committed({ ...SHOP, "bad.py": INVALID });
  const project = Project.committed({ "app.py": "" });
  project.git("-c", "protocol.file.allow=always", "submodule", "add", library.root, "vendor");
  project.commit().at("vendor").write(BREAK_TAX);
  assert.deepEqual(check(project, "--all"), []);
  assert.deepEqual(check(project, "vendor"), [TAX]);
  project.at("vendor").commit();
  assert.equal(project.report(["check"]).status, "pass");
});

test("a sparse checkout still has all its files", () => {
  const project = Project.committed({ ...SHOP, "other/bad.py": INVALID });
  project.git("sparse-checkout", "set", "shop");
  assert.equal(project.report(["check"]).status, "inconclusive");
  assert.deepEqual(check(project, "--all"), ["other/bad.py"]);
});

test("a hook judges what is being committed, in a subfolder and in a worktree", () => {
  const repository = Project.committed(under("api", SHOP));
  const hook = `#!/bin/sh\ncd api && exec "${process.execPath}" "${CLI}" check --staged\n`;
  chmodSync(repository.write({ ".git/hooks/pre-commit": hook }).path(".git/hooks/pre-commit"), 0o755);
  const worktree = Project.of();
  repository.git("worktree", "add", "--detach", worktree.root);
  for (const project of [repository, worktree]) {
    project.write({ "api/shop/tax.py": INVALID, "api/shop/cart.py": `${SHOP["shop/cart.py"]}# fine\n` });
    assert.throws(() => project.git("commit", "--all", "--message=bad"), /syntax-error/);
    project.git("add", ".");
    assert.throws(() => project.git("commit", "--message=bad"), /syntax-error/);
    project.git("commit", "--message=only the good file", "api/shop/cart.py");
  }
});

test("a hook's index is not applied to another repository", () => {
  const [hooked, other] = [Project.committed({ "x.py": "" }), Project.committed(SHOP).write(BREAK_TAX)];
  const env = { GIT_DIR: hooked.path(".git"), GIT_INDEX_FILE: hooked.path(".git/index") };
  assert.deepEqual(faults(hooked.report(["check", other.root], { env })), [TAX]);
});

test("an unknown ref, a shallow clone and a ref like an option each get their remedy", () => {
  const origin = Project.committed(SHOP);
  origin.git("checkout", "-b", "topic");
  origin.commit(BREAK_TAX);
  const clone = Project.of();
  clone.git("clone", "--depth=1", pathToFileURL(origin.root).href, ".");
  assert.match(clone.refusal(["check", "--base", "HEAD~1"]), /git fetch --unshallow/);
  assert.match(clone.refusal(["check", "--base=--output=written"]), /takes a branch, tag or commit/);
  assert.ok(!existsSync(clone.path("written")));

  const [, remedy] = clone.refusal(["check", "--base", "origin/main"]).match(/run `git (.*?)`/);
  clone.git(...remedy.split(" "));
  assert.deepEqual(check(clone, "--base", "origin/main"), [TAX]);
  assert.match(clone.refusal(["check", "--base", "main"]), /use --base origin\/main/);
});

test("a partial clone that lacks the earlier content is refused, not fetched from", () => {
  const origin = Project.committed(SHOP).commit(BREAK_TAX);
  origin.git("config", "uploadpack.allowFilter", "true");
  const clone = Project.of();
  clone.git("clone", "--filter=blob:none", pathToFileURL(origin.root).href, ".");
  assert.match(clone.refusal(["check", "--base", "HEAD~1"]), /partial clone/);
  clone.git("diff", "HEAD~1");
  assert.deepEqual(check(clone, "--base", "HEAD~1"), [TAX]);
});

test("a merge conflict is named under --staged, and a syntax error otherwise", () => {
  const project = Project.committed(SHOP);
  project.git("branch", "topic");
  project.commit({ "shop/tax.py": "a = 1\n" }).git("checkout", "topic");
  assert.throws(() => project.commit({ "shop/tax.py": "a = 2\n" }).git("merge", "main"));
  assert.match(project.refusal(["check", "--staged"]), /shop\/tax.py has a merge conflict/);
  assert.deepEqual(check(project), ["shop/tax.py"]);
});

test("a repository's own settings start no program", () => {
  const project = Project.committed({ ...SHOP, ".gitattributes": "* filter=x.y diff=x\n" });
  const mark = Project.of().path("ran");
  const program = `touch "${mark}"; cat`;
  for (const key of ["core.fsmonitor", "diff.external", "diff.x.textconv", "filter.x.y.clean"]) {
    project.git("config", key, program);
  }
  project.git("config", "filter.x.y.required", "true");
  project.write({ ".git/hooks/post-index-change": `#!/bin/sh\ntouch "${mark}"\n`, ...BREAK_TAX });
  chmodSync(project.path(".git/hooks/post-index-change"), 0o755);
  for (const [time, args] of [[], ["--staged"], ["--base", "main"], ["--all"]].entries()) {
    utimesSync(project.path("shop/cart.py"), time, time);
    project.report(["check", ...args]);
  }
  assert.ok(!existsSync(mark));
  project.git("status");
  assert.ok(existsSync(mark), "plain git does run them");
});

test("a tracked folder that has become a link is not followed out of the project", () => {
  const project = Project.committed(SHOP);
  const outside = Project.of().path("shop");
  renameSync(project.path("shop"), outside);
  symlinkSync(outside, project.path("shop"));
  const { stdout, stderr } = project.run(["contract", "show"]);
  assert.doesNotMatch(stdout, /add_tax/);
  assert.match(stdout + stderr, /leads outside the project/);
});

test("without git installed, the message says what still works", () => {
  assert.match(Project.committed(SHOP).refusal(["check"], { env: { PATH: "/nowhere" } }), /cannot run git.*--before/);
});

test("what a package imports from a submodule or through a link is unknown, not missing", () => {
  const project = Project.committed({ "shop/__init__.py": "", "common/money.py": "" });
  project.git("-c", "protocol.file.allow=always", "submodule", "add", Project.committed(SHOP).root, "shop/lib");
  symlinkSync("../common", project.path("shop/common"));
  symlinkSync(Project.of({ "far.py": "" }).path("far.py"), project.path("shop/far.py"));
  const imports = "import shop.lib.shop\nfrom shop import lib, far\nfrom .common import money\n";
  project.commit().write({ "shop/__init__.py": "", "shop/use.py": `${imports}import shop.absent\n` });
  const { diagnostics } = project.report(["check"]);
  assert.deepEqual(
    diagnostics.filter(({ rule }) => rule === "broken-import").map(({ line }) => line),
    [4],
  );
});

test("a file that git is told to skip is read as it is on disk, and is no change", () => {
  const project = Project.committed({ "tax.py": "def add(rate): ...\n", "cart.py": "" });
  project.git("update-index", "--skip-worktree", "tax.py");
  project.write({ "tax.py": "def add(percent): ...\n", "cart.py": "import tax\ntax.add(percent=1)\n" });
  assert.deepEqual(check(project), []);
});

test("--base does not blame a branch for what a merge under way brings from the base", () => {
  const project = Project.committed(SHOP);
  project.git("branch", "topic");
  project.write(BREAK_TAX).commit().git("tag", "trunk");
  project.git("checkout", "topic");
  project.write(BREAK_CART).commit().git("merge", "--no-commit", "trunk");
  assert.deepEqual(check(project, "--base", "trunk"), [CART]);
});
