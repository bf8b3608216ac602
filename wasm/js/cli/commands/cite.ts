import { type Command, Option } from "commander";
import { GreenproofError } from "../../error.js";
import { addExamples } from "../help.js";
import { readInput } from "../input.js";
import { addReportOptions, type ReportFlags, report } from "../report.js";

interface CiteFlags extends ReportFlags {
  records?: string;
  batch?: string;
}

export function addCite(parent: Command): void {
  const command = parent
    .command("cite")
    .description("Is each sentence backed by what it cites?")
    .argument("[ANSWER]", "a text or Markdown file with citations such as [#569]; - reads stdin")
    .option("--records <FILE>", "the sources: JSON or JSON Lines of {id, text}")
    .addOption(new Option("--batch <FILE>", "JSON Lines of {id, claim, records}").conflicts("records"))
    .action(run);
  addReportOptions(command);
  addExamples(command, [
    ["cite answer.md --records records.json", "keep only the sentences that their sources back"],
    ["cite --batch claims.jsonl --format json", "one verdict for each row"],
  ]);
}

function run(answerFile: string | undefined, flags: CiteFlags): void {
  if (answerFile !== undefined && flags.records !== undefined) {
    const [answer, records] = [readInput(answerFile), readInput(flags.records)];
    report(flags, (wasm, output) => wasm.citeFiles(answer, records, output));
  } else if (answerFile === undefined && flags.batch !== undefined) {
    const rows = readInput(flags.batch);
    report(flags, (wasm, output) => wasm.citeBatchFile(rows, output));
  } else {
    throw new GreenproofError("usage", "give either `cite ANSWER --records FILE` or `cite --batch FILE`");
  }
}
