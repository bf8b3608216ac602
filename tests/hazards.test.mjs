// The labels of the twins that the core's hazard tests use, against CPython.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { tool } from "./support/corpus.mjs";
import { ROOT } from "./support/project.mjs";

test("each real twin shows its fault when it is run, and no false twin does", () => {
  const args = ["-B", join(ROOT, "tests", "oracles", "hazards.py"), join(ROOT, "core", "tests", "hazards")];
  assert.match(execFileSync(tool("python"), args, { encoding: "utf8" }), /^\d{3} twins\s*$/);
});
