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
const args = ["--test", "--test-reporter=spec", ...options, ...files.sort()];
process.exitCode = spawnSync(process.execPath, args, { stdio: "inherit" }).status ?? 1;
