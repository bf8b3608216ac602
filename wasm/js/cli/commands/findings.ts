import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Command, Option } from "commander";
import type { HostFindingsFiles } from "#wasm";
import { GreenproofError } from "../../error.js";
import type { UndecidedPolicy } from "../../generated.js";
import { Folder } from "../../host/disk.js";
import { throwIfUnreadable } from "../../host/earlier.js";
import { Git } from "../../host/git.js";
import { saveNamed, saveOver } from "../../host/save.js";
import { addExamples } from "../help.js";
import { readInput } from "../input.js";
import { addChangeOptions, addProjectOptions, type ChangeFlags, changeFrom } from "../project.js";
import { addReportOptions, type ReportFlags, report } from "../report.js";

const DECISIONS = "greenproof-decisions.jsonl";

interface FindingsFlags extends ChangeFlags, ReportFlags {
  plan?: string;
  filtered?: string;
  undecided: UndecidedPolicy;
  accept?: string[];
  dismiss?: string[];
}

export function addFindings(parent: Command): void {
  const ids = (given: string, earlier: string[] = []): string[] => [...earlier, ...given.split(",")];
  const undecided = new Option("--undecided <WHAT>", "drop: leave out what nobody has decided, and pass without it");
  const command = parent
    .command("findings")
    .description("Which of these review findings are real?")
    .argument("<FILE>", "the review: JSON, SARIF, rdjson, Markdown or `path:line: message` lines; - reads stdin")
    .option("--all", "with no change named, judge the whole tree and not what is uncommitted")
    .option("--plan <FILE>", "write the confirmed and accepted findings, for `greenproof fixes`")
    .option("--filtered <FILE>", "write the review in its own format, without the refuted findings")
    .option("--accept <IDS>", `say that these are real; remembered in ${DECISIONS}`, ids)
    .option("--dismiss <IDS>", "say that these need no fix; remembered likewise", ids)
    .addOption(undecided.choices(["keep", "drop"]).default("keep"))
    .action(run);
  addProjectOptions(command);
  addChangeOptions(command);
  addReportOptions(command);
  addExamples(command, [
    ["findings review.json --base origin/main", "which comments on this branch are real?"],
    ["findings review.sarif --filtered real.sarif --plan plan.json", "keep what stands, and plan the fixes"],
    ["findings review.json --accept F2 --dismiss F4,F5", "decide the undecided ones"],
  ]);
}

function run(file: string, dir: string, flags: FindingsFlags): void {
  const [review, folder] = [readInput(file), new Folder(dir)];
  const change = changeFrom(folder, flags);
  // Not taken from the tree, because git may ignore the file or the index may hold an older one.
  const earlier = existsSync(join(dir, DECISIONS)) ? folder.read(DECISIONS) : undefined;
  const decisions = earlier ?? new Uint8Array();
  if (flags.plan === "-" || flags.filtered === "-") {
    throw new GreenproofError("usage", "standard output holds the report; give --plan and --filtered a file");
  }
  const files: HostFindingsFiles = {
    save(what, text) {
      throwIfUnreadable();
      if (what === "decisions") return saveOver(folder, DECISIONS, text, earlier);
      const path = flags[what];
      if (path !== undefined) saveNamed(path, text);
    },
  };
  const { undecided, accept, dismiss } = flags;
  const options = { undecided, accept, dismiss, root: folder.root, folder: Git.around(folder)?.prefix };
  report(flags, (wasm, output) => wasm.findings(review, change, decisions, options, files, output), folder);
}
