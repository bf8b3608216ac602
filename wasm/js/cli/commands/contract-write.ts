import type { Command } from "commander";
import { Folder } from "../../host/disk.js";
import { Git } from "../../host/git.js";
import { diskOf } from "../../host/save.js";
import { addExamples } from "../help.js";
import { addProjectOptions, treeFrom } from "../project.js";
import { addReportOptions, type ReportFlags, report } from "../report.js";

interface WriteFlags extends ReportFlags {
  details?: boolean;
  perModule?: boolean;
  adopt?: boolean;
  refresh?: boolean;
  staged?: boolean;
  gitattributes: boolean;
}

export function addContractWrite(parent: Command): void {
  const command = parent
    .command("write")
    .description("Create each INTERFACE.md, or bring it up to date")
    .option("--details", "add line numbers, imports and importers")
    .option("--no-details", "take them out again")
    .option("--per-module", "one contract beside each module, not one for each package")
    .option("--no-per-module", "go back to one for each package")
    .option("--staged", "describe the code in the index, not in the working tree")
    .option("--adopt", "overwrite a contract that was not generated, keeping its prose")
    .option("--refresh", "also rewrite what never drifts: counts, docstrings and details")
    .option("--no-gitattributes", "do not tell git how to merge contracts")
    .action(run);
  addProjectOptions(command);
  addReportOptions(command, "list every file");
  addExamples(command, [
    ["contract write", "one INTERFACE.md for each package"],
    ["contract write src/shop --per-module --details", "one for each module of a package, with line numbers"],
    ["contract write --staged", "for the next commit; then `git add` the contracts"],
  ]);
}

function run(dir: string, flags: WriteFlags): void {
  const folder = new Folder(dir);
  const code = treeFrom(folder, { staged: flags.staged });
  const working = flags.staged ? treeFrom(folder) : undefined;
  const { details, perModule, adopt, refresh } = flags;
  const gitattributes = flags.gitattributes && Git.around(folder) !== undefined;
  const options = { details, perModule, adopt, refresh, gitattributes };
  report(flags, (wasm, output) => wasm.contractWrite(code, working, options, diskOf(folder), output), folder);
}
