import { availableParallelism } from "node:os";
import { type Command, InvalidArgumentError } from "commander";
import type { HostTree, Mutation } from "#wasm";
import { call } from "../../engine.js";
import { Folder } from "../../host/disk.js";
import { throwIfUnreadable } from "../../host/earlier.js";
import { findPython } from "../../host/python.js";
import { Sandbox } from "../../host/sandbox.js";
import { saveNamed } from "../../host/save.js";
import { type Ask, converse, startWorker } from "../../host/worker.js";
import { addExamples } from "../help.js";
import { readInput } from "../input.js";
import { BASELINE, keptBaseline } from "../mutation-reports.js";
import { showProgress } from "../progress.js";
import { addChangeOptions, addProjectOptions, type ChangeFlags, changeFrom } from "../project.js";
import { addReportOptions, type ReportFlags, report } from "../report.js";
import { addSandboxOptions, type SandboxFlags } from "../sandbox.js";

interface MutateFlags extends ChangeFlags, ReportFlags, SandboxFlags {
  testCommand?: string;
  fresh?: boolean;
  jobs?: number;
  shard?: string;
  report?: string;
  baseline?: string;
}

export function addMutate(parent: Command): void {
  const command = parent
    .command("mutate")
    .description("Do the tests notice faults in the lines that this change touched?")
    .option("--all", "mutate every line, whatever the change")
    .option("--test-command <COMMAND>", "pytest, with any arguments (default: pytest)")
    .option("--fresh", "give each mutant a fresh process and the whole suite; much slower")
    .option("--jobs <N>", "how many mutants to try at once (default: one for each core)", wholeNumber)
    .option("--shard <I/N>", "try only this part of the mutants; `greenproof mutation` merges the reports")
    .option("--report <FILE>", "save every mutant's result, in the Stryker schema")
    .option("--baseline <FILE>", `the survivors that are accepted (default: DIR/${BASELINE}, if it exists)`)
    .action(run);
  addProjectOptions(command);
  addChangeOptions(command);
  addSandboxOptions(command);
  addReportOptions(command);
  addExamples(command, [
    ["mutate", "the lines that are not committed yet"],
    ["mutate --base origin/main --python .venv/bin/python", "the lines of a branch"],
    ['mutate --all --test-command "pytest tests/unit"', "every line, against some of the tests"],
    ["mutate --all --shard 2/4 --report shard-2.json", "one job of a CI matrix"],
  ]);
}

async function run(dir: string, flags: MutateFlags): Promise<void> {
  const folder = new Folder(dir);
  const change = changeFrom(folder, flags);
  const baseline = flags.baseline === undefined ? keptBaseline(folder) : [readInput(flags.baseline)];
  const options = { all: flags.all ?? false, fresh: flags.fresh ?? false, shard: flags.shard };
  const mutation = call((wasm) => new wasm.Mutation(change, { ...options, test_command: flags.testCommand }));
  throwIfUnreadable();
  // A baseline that cannot be read, or a report that cannot be written, must not cost a whole run.
  call(() => mutation.report(baseline, { format: "json" }));
  save(flags.report, mutation);
  if (mutation.usefulWorkers() > 0) await tryMutants(mutation, folder, change.after, flags);
  save(flags.report, mutation);
  report(flags, (_, output) => mutation.report(baseline, output), folder);
}

async function tryMutants(mutation: Mutation, folder: Folder, tree: HostTree, flags: MutateFlags): Promise<void> {
  const python = findPython(flags.python, folder);
  // Tests that share a network may also share a port or a database.
  const sharesNetwork = flags.sandbox === false || flags.allowNetwork;
  const count = Math.min(flags.jobs ?? (sharesNetwork ? 1 : availableParallelism()), mutation.usefulWorkers());
  const sandboxes: Sandbox[] = [];
  const start = () => {
    const sandbox = new Sandbox(folder, tree, python, flags);
    sandboxes.push(sandbox);
    return startWorker(sandbox, python, mutation.setup());
  };
  try {
    const first = start();
    showProgress("Running the tests without a mutant");
    const survey = converse(first, (reply) => call(() => mutation.survey(reply)));
    const another = async (): Promise<Ask> => {
      const ask = start();
      await ask(mutation.warmUp());
      return ask;
    };
    const workers = await Promise.all([survey.then(() => first), ...Array.from({ length: count - 1 }, another)]);
    const step = (worker: number, reply?: string): string | undefined => {
      showProgress(mutation.progress());
      return call(() => mutation.step(worker, reply));
    };
    await Promise.all(workers.map((ask, worker) => converse(ask, (reply) => step(worker, reply))));
  } finally {
    await Promise.all(sandboxes.map((sandbox) => sandbox.close()));
  }
}

function save(path: string | undefined, mutation: Mutation): void {
  if (path === undefined) return;
  const text = call(() => mutation.stryker());
  saveNamed(path, text);
}

function wholeNumber(given: string): number {
  if (!/^[1-9]\d*$/.test(given)) throw new InvalidArgumentError("Give a whole number, 1 or more.");
  return Number(given);
}
