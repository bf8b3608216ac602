import { Command, CommanderError } from "commander";
import { version } from "../../../package.json";
import { asGreenproofError } from "../engine.js";
import { clearProgress } from "./progress.js";
import { print, printError } from "./terminal.js";
import { compileForOneRun } from "./wasm.js";

const BAD_USAGE_OR_INPUT = 2;

export function runProgram(addCommands: (root: Command) => void): void {
  const root = new Command("greenproof")
    .description("Checks claims about a Python repository against the repository itself.")
    .version(version)
    .showHelpAfterError("Add --help to see the options and some examples.")
    .configureOutput({ writeOut: (text) => print(Buffer.from(text)) })
    .exitOverride();
  addCommands(root);
  compileForOneRun();
  root.parseAsync().catch(fail);
}

function fail(thrown: unknown): void {
  const wasOnlyHelp = thrown instanceof CommanderError && thrown.exitCode === 0;
  process.exitCode = wasOnlyHelp ? 0 : BAD_USAGE_OR_INPUT;
  // commander has printed its own message.
  if (thrown instanceof CommanderError) return;
  clearProgress();
  const error = asGreenproofError(thrown);
  const trace = error.kind === "internal" && error.cause instanceof Error ? `\n${error.cause.stack}` : "";
  printError(error.message + trace);
}
