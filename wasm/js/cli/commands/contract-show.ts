import type { Command } from "commander";
import { Folder } from "../../host/disk.js";
import { addExamples } from "../help.js";
import { addProjectOptions, treeFrom } from "../project.js";
import { addReportOptions, type ReportFlags, report } from "../report.js";

export function addContractShow(parent: Command): void {
  const command = parent.command("show").description("What is the public API?").action(run);
  addProjectOptions(command);
  addReportOptions(command, "add imports, importers, docstrings and raised exceptions");
  addExamples(command, [
    ["contract show", "an outline of every public module"],
    ["contract show src/shop --format json", "one package, with every parameter and docstring"],
  ]);
}

function run(dir: string, flags: ReportFlags): void {
  const folder = new Folder(dir);
  const tree = { ...treeFrom(folder), isLastRun: true };
  report(flags, (wasm, output) => wasm.contractShow(tree, output), folder);
}
