import type { Command } from "commander";
import { Folder } from "../../host/disk.js";
import { addExamples } from "../help.js";
import { readInput } from "../input.js";
import { addChangeOptions, addProjectOptions, type ChangeFlags, changeFrom } from "../project.js";
import { addReportOptions, type ReportFlags, report } from "../report.js";

export function addFixes(parent: Command): void {
  const globs = (given: string, earlier: string[] = []): string[] => [...earlier, given];
  const command = parent
    .command("fixes")
    .description("Does this diff fix these findings, and nothing else?")
    .argument("<FILE>", "the findings, with their lines as they were before the fix; - reads stdin")
    .option("--scope <GLOB>", "fail on each changed file that matches no scope; may be repeated", globs)
    .action(run);
  addProjectOptions(command);
  addChangeOptions(command);
  addReportOptions(command);
  addExamples(command, [
    ["fixes plan.json", "do my uncommitted edits fix these, and nothing else?"],
    ["fixes plan.json --base HEAD~1 --format markdown", "the last commit, as a table for a pull request"],
    ["fixes plan.json --staged --scope src/ --scope tests/", "also fail on any other file"],
  ]);
}

function run(file: string, dir: string, flags: ChangeFlags & ReportFlags & { scope?: string[] }): void {
  const [findings, folder] = [readInput(file), new Folder(dir)];
  const change = changeFrom(folder, flags);
  report(flags, (wasm, output) => wasm.fixes(findings, change, { scope: flags.scope ?? [] }, output), folder);
}
