// Runs every tests/**/*.test.mjs, or those whose path holds one of the arguments. Node 20 cannot expand the pattern.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const folder = fileURLToPath(new URL(".", import.meta.url));
const options = process.argv.slice(2).filter((argument) => argument.startsWith("--"));
const filters = process.argv.slice(2).filter((argument) => !argument.startsWith("--"));
const files = readdirSync(folder, { recursive: true })
  .filter((path) => path.endsWith(".test.mjs") && !path.includes("node_modules"))
  .filter((path) => filters.length === 0 || filters.some((filter) => join("tests", path).includes(filter)))
  .map((path) => join(folder, path));

if (files.length === 0) {
  console.error(`no test file matches ${filters.join(" or ")}`);
  process.exit(2);
}
// An install from git compiles everything, which would starve the tests that have time limits.
const installs = files.filter((path) => path.startsWith(join(folder, "package")));
const batches = [files.filter((path) => !installs.includes(path)), installs].filter((batch) => batch.length > 0);
for (const batch of batches) {
  const args = ["--test", "--test-reporter=spec", ...options, ...batch.sort()];
  if (spawnSync(process.execPath, args, { stdio: "inherit" }).status !== 0) process.exitCode = 1;
}
