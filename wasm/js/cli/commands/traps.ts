import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { type Command, Option } from "commander";
import type { HostDisk } from "#wasm";
import { GreenproofError } from "../../error.js";
import { attempt, Folder } from "../../host/disk.js";
import { diskOf } from "../../host/save.js";
import { addExamples } from "../help.js";
import { readInput } from "../input.js";
import { addReportOptions, type ReportFlags, report } from "../report.js";

interface TrapsFlags extends ReportFlags {
  scenario?: string;
  example?: boolean;
  score?: string;
}

export function addTraps(parent: Command): void {
  const command = parent
    .command("traps")
    .description("Does a reviewer bite on planted false positives?")
    .argument("[DIR]", "a new or empty folder for the repository and its change", "greenproof-traps")
    .option("--scenario <NAME>", "sizer (the default) or helpdesk")
    .option("--example", "also write a noisy review and the fix; keep them from the reviewer")
    .addOption(new Option("--score <FILE>", "write nothing, and score this review; - reads stdin").conflicts("example"))
    .action(run);
  addReportOptions(command);
  addExamples(command, [
    ["traps", "write a change for a reviewer to review"],
    ["traps --score review.json", "which bugs did it catch, and which traps did it bite on?"],
  ]);
}

function run(dir: string, flags: TrapsFlags): void {
  const options = { scenario: flags.scenario, example: flags.example };
  const review = flags.score === undefined ? undefined : readInput(flags.score);
  const disk = review ? undefined : emptyDisk(dir);
  report(flags, (wasm, output) => wasm.traps(review, options, disk, output));
}

/** The folder is made by the first file, so that a refused request leaves nothing behind. */
function emptyDisk(dir: string): HostDisk {
  if (existsSync(dir) && attempt(dir, () => readdirSync(dir)).length > 0) {
    throw new GreenproofError("usage", `${dir} is not empty; name a new folder, or give a review with --score FILE`);
  }
  const disk = (): HostDisk => {
    mkdirSync(dir, { recursive: true });
    return diskOf(new Folder(dir));
  };
  return { save: (...file) => disk().save(...file), remove: (path) => disk().remove(path) };
}
