import type { Command } from "commander";
import type { HostChange, Rendered } from "#wasm";
import { call } from "../../engine.js";
import { Folder } from "../../host/disk.js";
import { replayed } from "../../host/replay.js";
import { addExamples } from "../help.js";
import { addChangeOptions, addProjectOptions, type ChangeFlags, changeFrom } from "../project.js";
import { addReportOptions, finish, outputFor, type ReportFlags } from "../report.js";
import { compileForOneCheck } from "../wasm.js";
import { watch } from "../watch.js";

export function addCheck(parent: Command): void {
  const command = parent
    .command("check")
    .description("What does this change break?")
    .option("--all", "also report faults that the change did not cause; alone, audit the whole tree")
    .option("--refactor", "fail on every change of behaviour, and on any rewrite that cannot be shown harmless")
    .option("--watch", "check again whenever a file, the index or the commit changes")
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

async function run(
  dir: string,
  flags: ChangeFlags & ReportFlags & { refactor?: boolean; watch?: boolean },
): Promise<void> {
  const options = { all: flags.all ?? false, refactor: flags.refactor ?? false };
  if (flags.watch) return watch(dir, flags, (wasm, change, output) => wasm.check(change, options, output));
  compileForOneCheck();
  const folder = new Folder(dir);
  const change = changeFrom(folder, flags);
  for (const tree of [change.before, change.after]) if (tree) tree.isLastRun = true;
  const output = outputFor(flags, folder);
  const analyse = (subject: HostChange): Rendered => call((wasm) => wasm.check(subject, options, output));
  return finish(flags.cache ? replayed(folder.root, change, [options, output], analyse) : analyse(change));
}
