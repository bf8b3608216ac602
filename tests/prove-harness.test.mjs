// `prove --harness` on the real mutmut and cosmic-ray, and the gate on their reports beside their own counts.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import { test } from "node:test";
import { tool } from "./support/corpus.mjs";
import { ENV, Project } from "./support/project.mjs";

const SHOP = {
  "shop/__init__.py": "",
  "shop/ship.py": "def is_free(member):\n    return not member\n\n\ndef is_open():\n    return True\n",
  "tests/test_ship.py":
    "from shop.ship import is_free, is_open\n\n\ndef test_free():\n    is_open()\n    assert is_free(0)\n",
};

const MUTMUT = ["--harness", "mutmut run --max-children 2", "--report", "mutants"];
const mutmut = (settings = "") => ({ ...SHOP, "setup.cfg": `[mutmut]\nsource_paths = shop\n${settings}` });

const SESSION = "cosmic-ray init cr.toml cr.sqlite && cosmic-ray exec cr.toml cr.sqlite";
const COSMIC_RAY = ["--harness", `${SESSION} && cosmic-ray dump cr.sqlite > cr.jsonl`, "--report", "cr.jsonl"];
const cosmicRay = (command, timeout = 60) => ({
  ...SHOP,
  "cr.toml": `[cosmic-ray]\nmodule-path = "shop"\ntimeout = ${timeout}\nexcluded-modules = []
test-command = "${command}"\n[cosmic-ray.distributor]\nname = "local"\n`,
});

function prove(files, args) {
  const project = Project.committed(files);
  const report = project.report(["prove", ...args, "--python", tool("python")]);
  assert.equal(project.git("status", "--porcelain"), "");
  return report;
}

function assertFails(report, cause) {
  assert.equal(report.status, "fail");
  assert.match(report.diagnostics.map(({ message, help }) => `${message}\n${help}`).join("\n"), cause);
}

test("mutmut is proven", () => {
  const report = prove(mutmut(), MUTMUT);
  assert.equal(report.status, "pass", JSON.stringify(report.diagnostics));
});

test("mutmut fails when its mutants time out", () => {
  const slow =
    "import os, time\n\n\ndef pytest_runtest_setup():\n    if 'mutmut_' in os.environ['MUTANT_UNDER_TEST']:\n        time.sleep(60)\n";
  const files = { ...mutmut("timeout_constant = 0.1\ntimeout_multiplier = 1\n"), "tests/conftest.py": slow };
  assertFails(prove(files, MUTMUT), /no loop timed out/);
});

test("mutmut fails when it cannot start the tests", () => {
  assertFails(prove(mutmut("pytest_add_cli_args = --no-such-option\n"), MUTMUT), /did not run the tests/);
});

test("cosmic-ray is proven", () => {
  const report = prove(cosmicRay("python -m pytest -xq"), COSMIC_RAY);
  assert.equal(report.status, "pass", JSON.stringify(report.diagnostics));
});

test("cosmic-ray fails when its mutants time out", () => {
  assertFails(prove(cosmicRay("python -m pytest -xq", 0.01), COSMIC_RAY), /no loop timed out/);
});

test("cosmic-ray fails when it cannot start the tests", () => {
  assertFails(prove(cosmicRay("python -m no_such_runner"), COSMIC_RAY), /kills with no failing test/);
});

test("an earlier report does not stand in for one that the harness did not write", () => {
  const report = prove({ ...SHOP, "cr.jsonl": "[]" }, ["--harness", "echo no luck; exit 7", "--report", "cr.jsonl"]);
  assertFails(report, /left no report at cr.jsonl\nthe command exited with 7, after printing\nno luck/);
});

test("a harness that does not end is stopped", () => {
  assertFails(prove(SHOP, ["--harness", "sleep 600", "--report", "r.json", "--timeout", "0.5"]), /did not end/);
});

test("the gate's counts and claimed score are those of mutmut's own export", () => {
  const project = Project.of(mutmut());
  const env = { ...ENV, PATH: dirname(tool("mutmut")) + delimiter + ENV.PATH };
  const ran = spawnSync("mutmut run && mutmut export-cicd-stats", { shell: true, cwd: project.root, env });
  assert.equal(ran.status, 0, String(ran.stderr));
  const { killed, survived, total } = JSON.parse(readFileSync(project.path("mutants/mutmut-cicd-stats.json"), "utf8"));
  assert.ok(killed > 0 && survived > 0);
  const report = project.report(["mutation", "mutants"]);
  assert.deepEqual(report.counts, { killed, survived, timeout: 0, no_coverage: 0, other: 0 });
  assert.equal(report.claimed_score, (100 * killed) / total);
});
