import type { Command } from "commander";
import { Folder } from "../../host/disk.js";
import { Git } from "../../host/git.js";
import { hooksOf } from "../../host/hooks.js";
import { Repository } from "../../host/repository.js";
import { diskOf } from "../../host/save.js";
import { addExamples } from "../help.js";
import { addProjectOptions, treeFrom } from "../project.js";
import { addReportOptions, type ReportFlags, report } from "../report.js";

interface InitFlags extends ReportFlags {
  dryRun?: boolean;
  contracts: boolean;
  hook: boolean;
}

export function addInit(parent: Command): void {
  const command = parent
    .command("init")
    .description("Write the contracts, baseline today's faults and install a git pre-commit hook")
    .option("--dry-run", "say what would be written, and write nothing")
    .option("--no-contracts", "do not write INTERFACE.md files")
    .option("--no-hook", "leave git's hooks alone")
    .action(run);
  addProjectOptions(command);
  addReportOptions(command, "list every file");
  addExamples(command, [
    ["init --dry-run", "what would it do?"],
    ["init", "set up, or install the hook in a new clone"],
    ["init services/billing --no-contracts", "one project of a monorepo, without contracts"],
  ]);
}

function run(dir: string, flags: InitFlags): void {
  const folder = new Folder(dir);
  const tree = treeFrom(folder);
  // A folder that git ignores has nothing to commit.
  const git = Repository.open(folder) && Git.around(folder);
  const hooks = git && flags.hook ? hooksOf(folder, git) : undefined;
  const options = { contracts: flags.contracts, gitattributes: git !== undefined };
  const disk = flags.dryRun ? undefined : diskOf(folder);
  report(flags, (wasm, output) => wasm.initProject(tree, options, hooks, disk, output), folder);
}
