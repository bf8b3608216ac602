import type { Command } from "commander";
import { Folder } from "../../host/disk.js";
import { diskOf } from "../../host/save.js";
import { addExamples } from "../help.js";
import { addProjectOptions, treeFrom } from "../project.js";
import { addReportOptions, type ReportFlags, report } from "../report.js";

export function addContractTests(parent: Command): void {
  const command = parent
    .command("tests")
    .description("Generate pytest tests of the public API, and scaffolds for testing its users")
    .option("--out <FOLDER>", "where they go, within DIR (default: tests/contracts)")
    .action(run);
  addProjectOptions(command);
  addReportOptions(command, "list every file");
  addExamples(command, [
    ["contract tests", "then run `pytest tests/contracts`; a file that you edit is never overwritten"],
  ]);
}

function run(dir: string, flags: ReportFlags & { out?: string }): void {
  const folder = new Folder(dir);
  const tree = treeFrom(folder);
  report(flags, (wasm, output) => wasm.contractTests(tree, { out: flags.out }, diskOf(folder), output), folder);
}
