import { dirname } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { call } from "../../engine.js";
import { GreenproofError } from "../../error.js";
import { Folder } from "../../host/disk.js";
import { observe } from "../../host/observed.js";
import { findPython } from "../../host/python.js";
import { addExamples } from "../help.js";
import { clearProgress } from "../progress.js";
import { addProjectOptions, treeFrom } from "../project.js";
import { addReportOptions, type ReportFlags, report } from "../report.js";

const MAX_SECONDS = 1_000_000;

interface ObserveFlags extends ReportFlags {
  python?: string;
  testCommand?: string;
  interval: number;
}

export function addContractObserve(parent: Command): void {
  const command = parent
    .command("observe")
    .usage("[options] [DIR] [-- COMMAND...]")
    .description("Do public functions keep their contracts as they run? This runs your code, in place")
    .option("--python <PATH>", "the interpreter; its folder goes first on the command's PATH (default: python3)")
    .option("--test-command <COMMAND>", "what to run in DIR, as a line for the shell (default: python -m pytest)")
    .option("--interval <SECONDS>", "how often to report on standard error while the command runs", seconds, 60)
    .action(run);
  addProjectOptions(command);
  command.argument("[COMMAND...]", "after --, a program and its arguments to run in DIR");
  addReportOptions(command, "list every function that was never called");
  addExamples(command, [
    ["contract observe", "while pytest runs"],
    ["contract observe -- python manage.py test", "while another command runs"],
    ["contract observe --interval 300 -- python serve.py", "a server, until you interrupt it"],
  ]);
}

async function run(_dir: string, _rest: string[], flags: ObserveFlags, parsed: Command): Promise<void> {
  // commander does not say which of its arguments came after `--`.
  const dashes = process.argv.indexOf("--");
  const words = dashes < 0 ? [] : process.argv.slice(dashes + 1);
  const [dir = ".", ...extra] = parsed.args.slice(0, parsed.args.length - words.length);
  if (extra.length > 0 || (words.length > 0 && flags.testCommand !== undefined)) {
    throw new GreenproofError("usage", "give one command, either after `--` or as --test-command");
  }
  const folder = new Folder(dir);
  const observation = call((wasm) => new wasm.Observation(treeFrom(folder)));
  clearProgress();
  const given = words.length > 0 ? words : flags.testCommand;
  const python = given === undefined || flags.python !== undefined ? findPython(flags.python, folder) : undefined;
  const { records, failure } = await observe(folder, {
    command: given ?? [python?.executable ?? "", "-m", "pytest"],
    programs: python && dirname(python.executable),
    setup: observation.setup(folder.root),
    seconds: flags.interval,
    meanwhile(soFar) {
      const [bytes] = call(() => observation.report(soFar, undefined, { format: flags.format }));
      process.stderr.write(bytes);
    },
  });
  report(flags, (_, output) => observation.report(records, failure, output), folder);
}

function seconds(given: string): number {
  if (!(Number(given) >= 1 && Number(given) <= MAX_SECONDS)) throw new InvalidArgumentError("Give 1 to 1000000.");
  return Number(given);
}
