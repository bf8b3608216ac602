import type { Command } from "commander";
import { Folder } from "../../host/disk.js";
import { addExamples } from "../help.js";
import { addChangeOptions, addProjectOptions, type ChangeFlags, changeFrom } from "../project.js";
import { addReportOptions, type ReportFlags, report } from "../report.js";

export function addCheck(parent: Command): void {
  const command = parent
    .command("check")
    .description("What does this change break?")
    .option("--all", "also report faults that the change did not cause; alone, audit the whole tree")
    .option("--refactor", "fail on every change of behaviour, and on any rewrite that cannot be shown harmless")
    .action(run);
  addProjectOptions(command);
  addChangeOptions(command);
  addReportOptions(command);
  addExamples(command, [
    ["check", "whatever is not committed yet"],
    ["check --staged", "the next commit, as in a pre-commit hook"],
    ["check --base origin/main --format github", "a pull request, with annotations"],
    ["check shop-2.0 --before shop-1.0", "two releases"],
  ]);
}

function run(dir: string, flags: ChangeFlags & ReportFlags & { refactor?: boolean }): void {
  const folder = new Folder(dir);
  const change = changeFrom(folder, flags);
  const options = { all: flags.all ?? false, refactor: flags.refactor ?? false };
  report(flags, (wasm, output) => wasm.check(change, options, output), folder);
}
