import { existsSync, mkdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { HostFile, HostTree } from "#wasm";
import { call } from "../../engine.js";
import { GreenproofError } from "../../error.js";
import { Folder, pathWithin } from "../../host/disk.js";
import { findPython } from "../../host/python.js";
import { Sandbox } from "../../host/sandbox.js";
import { addExamples } from "../help.js";
import { readReports } from "../mutation-reports.js";
import { clearProgress } from "../progress.js";
import { addProjectOptions, treeFrom } from "../project.js";
import { addReportOptions, type ReportFlags, report } from "../report.js";
import { addSandboxOptions, type SandboxFlags } from "../sandbox.js";
import { isTerminal, STDERR } from "../terminal.js";

const SHELL = process.platform === "win32" ? ["cmd", "/c"] : ["sh", "-c"];
const DEFAULT_SECONDS = 3600;
/** About what a timer can hold. */
const MOST_SECONDS = 2_000_000;

interface ProveFlags extends ReportFlags, SandboxFlags {
  harness?: string;
  report?: string;
  module?: string;
  test?: string;
  timeout?: number;
}

export function addProve(parent: Command): void {
  const command = parent.command("prove").description("Can each gate, as configured here, go red?").action(run);
  addProjectOptions(command);
  addReportOptions(command, "show what each gate said of its fault");
  const options = [
    new Option("--harness <COMMAND>", "prove this shell command instead; it runs in a copy of the project"),
    new Option("--report <PATH>", "the file or folder that it writes, from DIR"),
    new Option("--module <FILE>", "a file that it mutates (default: one that its settings name)"),
    new Option("--test <FILE>", "a test file that it runs (default: likewise)"),
    new Option("--timeout <SECONDS>", `how long it may take (default: ${DEFAULT_SECONDS})`).argParser(seconds),
  ];
  for (const option of options) command.addOption(option.helpGroup("Your mutation harness:"));
  addSandboxOptions(command);
  addExamples(command, [
    ["prove", "is any gate switched off, or excluded into blindness?"],
    ["prove --harness 'mutmut run' --report mutants", "can mutmut tell a tested guard from an untested one?"],
  ]);
}

async function run(dir: string, flags: ProveFlags): Promise<void> {
  const folder = new Folder(dir);
  const tree = treeFrom(folder);
  if (flags.harness && flags.report) return proveHarness(folder, tree, flags.harness, flags.report, flags);
  if ([flags.harness, flags.report, flags.module, flags.test, flags.timeout].some((given) => given !== undefined)) {
    throw new GreenproofError("usage", "to prove a harness, give both `--harness COMMAND` and `--report PATH`");
  }
  report(flags, (wasm, output) => wasm.prove(tree, output), folder);
}

async function proveHarness(folder: Folder, tree: HostTree, command: string, given: string, flags: ProveFlags) {
  const name = pathWithin(folder.root, resolve(folder.root, given));
  if (!name)
    throw new GreenproofError("usage", `--report must be inside ${folder.given}, as the harness runs in a copy`);
  const guards = call((wasm) => wasm.plantGuards(tree, { command, module: flags.module, test: flags.test }));
  const sandbox = new Sandbox(folder, tree, findPython(flags.python, folder), flags);
  try {
    // An earlier report must not be taken for this run's.
    if (isInside(sandbox.copy, name)) rmSync(join(sandbox.copy, name), { recursive: true });
    guards.paths().forEach((path, index) => {
      mkdirSync(dirname(join(sandbox.copy, path)), { recursive: true });
      writeFileSync(join(sandbox.copy, path), guards.bytes(index));
    });
    clearProgress();
    if (isTerminal(STDERR)) process.stderr.write("Running the harness on a copy with two planted guards...\n");
    const ending = await sandbox.run([...SHELL, command], { seconds: flags.timeout ?? DEFAULT_SECONDS });
    const reports = reportsIn(sandbox.copy, name);
    report(flags, (_, output) => guards.judge(name, reports, ending, output), folder);
  } finally {
    await sandbox.close();
  }
}

function reportsIn(copy: string, name: string): HostFile[] {
  const reports = isInside(copy, name) ? readReports(join(copy, name)) : [];
  return reports.map((file) => ({ ...file, name: pathWithin(copy, file.name) ?? name }));
}

/** It exists, and no link leads out of the copy on the way to it. */
function isInside(copy: string, path: string): boolean {
  return existsSync(join(copy, path)) && Boolean(pathWithin(copy, realpathSync(join(copy, path))));
}

function seconds(given: string): number {
  if (Number(given) > 0 && Number(given) <= MOST_SECONDS) return Number(given);
  throw new InvalidArgumentError("Give a number of seconds above 0.");
}
