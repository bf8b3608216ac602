// What the tests of `mutate` and `contract observe` share.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { tool } from "./corpus.mjs";
import { CLI, ENV, Project } from "./project.mjs";

export const PYTHON = ["--python", tool("python")];

export const TAX = {
  "shop/__init__.py": "",
  "shop/tax.py": "def gross(net):\n    if net < 0:\n        raise ValueError('negative')\n    return net + net // 5\n",
  "tests/test_tax.py": `import pytest
from shop.tax import gross

def test_gross():
    assert gross(103) == 123
    assert gross(0) == 0

def test_negative():
    with pytest.raises(ValueError):
        gross(-1)
`,
};

/** The report, with the Stryker file as `saved`, and each mutant in it as `line replacement` in `fates`. */
export function mutate(project, args = [], options = {}) {
  const saved = Project.of().path("report.json");
  const report = project.report(["mutate", ...PYTHON, "--report", saved, ...args], options);
  const mutants = Object.values(JSON.parse(readFileSync(saved, "utf8")).files).flatMap((file) => file.mutants);
  const fates = Object.fromEntries(mutants.map((it) => [`${it.location.start.line} ${it.replacement}`, it.status]));
  return { ...report, saved, mutants, fates };
}

/** The command, still running. `ended` resolves once it has closed its streams. */
export function launch(project, args, env = {}) {
  const child = spawn(process.execPath, [CLI, ...args], { cwd: project.root, env: { ...ENV, ...env } });
  const running = { child, stdout: "", stderr: "", ended: once(child, "close") };
  for (const stream of ["stdout", "stderr"]) child[stream].on("data", (text) => (running[stream] += text));
  return running;
}

export async function until(condition) {
  for (const deadline = Date.now() + 60_000; !condition(); await sleep(50)) {
    assert.ok(Date.now() < deadline, `gave up waiting for ${condition}`);
  }
}
