import type { Command } from "commander";
import { Folder } from "../../host/disk.js";
import { diskOf } from "../../host/save.js";
import { addExamples } from "../help.js";
import { addProjectOptions, treeFrom } from "../project.js";
import { addReportOptions, type ReportFlags, report } from "../report.js";

const ACTIONS = [
  ["update", "baselineUpdate", "Record today's errors and warnings, and forget those that are mended"],
  ["prune", "baselinePrune", "Only forget the faults that are mended"],
] as const;

export function addBaseline(parent: Command): void {
  const baseline = parent.command("baseline").description("The known faults that `check --all` leaves out");
  for (const [name, binding, description] of ACTIONS) {
    const command = baseline
      .command(name)
      .description(description)
      .action((dir: string, flags: ReportFlags) => {
        const folder = new Folder(dir);
        const tree = treeFrom(folder);
        report(flags, (wasm, output) => wasm[binding](tree, diskOf(folder), output), folder);
      });
    addProjectOptions(command);
    addReportOptions(command, "list every entry that is added or removed");
    addExamples(command, [[`baseline ${name}`, "rewrite greenproof-baseline.jsonl; then commit it"]]);
  }
}
