// The verdicts that the core's tests expect of `broken-call` and `broken-import`, against CPython.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { tool } from "./support/corpus.mjs";
import { ROOT } from "./support/project.mjs";

test("each row of the impact tables breaks, or keeps working, when it is run", () => {
  const args = ["-B", join(ROOT, "tests", "oracles", "impact.py"), join(ROOT, "core", "tests", "impact")];
  assert.match(execFileSync(tool("python"), args, { encoding: "utf8" }), /^\d{3} rows\s*$/);
});
