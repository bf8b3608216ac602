import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Command } from "commander";
import type { HostFile } from "#wasm";
import { attempt, Folder, pathWithin } from "../../host/disk.js";
import { addExamples } from "../help.js";
import { readInput } from "../input.js";
import { addProjectOptions, treeFrom } from "../project.js";
import { addReportOptions, type ReportFlags, report } from "../report.js";

interface VerifyFlags extends ReportFlags {
  module?: string;
  contract?: string;
  staged?: boolean;
}

export function addContractVerify(parent: Command): void {
  const command = parent
    .command("verify")
    .usage("[options] [DIR | MODULE.py] [CONTRACT]")
    .description("Does each INTERFACE.md still say what the code offers?")
    .option("--module <MODULE>", "only this module of DIR, by its path or its dotted name")
    .option("--contract <FILE>", "only this contract; - reads stdin")
    .option("--staged", "what is in the index, not the working tree")
    .action(run);
  addProjectOptions(command);
  command.argument("[CONTRACT]", "the same as --contract");
  addReportOptions(command, "list every module");
  addExamples(command, [
    ["contract verify", "every contract in the project"],
    ["contract verify shop/tax.py docs/tax.md", "one module against one contract, generated or hand-written"],
    ["contract verify --module shop.tax --format json", "one module against whichever contract covers it"],
  ]);
}

function run(target: string, named: string | undefined, flags: VerifyFlags): void {
  const isModule = attempt(target, () => statSync(target).isFile());
  const folder = new Folder(isModule ? projectAround(realpathSync.native(target)) : target);
  const given = isModule ? target : flags.module;
  const module = given === undefined ? undefined : (placeIn(folder, given) ?? given);
  const contract = named ?? flags.contract;
  const file = contract === undefined ? undefined : contractFile(folder, contract);
  const tree = treeFrom(folder, { staged: flags.staged });
  report(flags, (wasm, output) => wasm.contractVerify(tree, { module }, file, output), folder);
}

/** The current folder if it holds the module, and else the folder above the module's packages. */
function projectAround(module: string): string {
  if (pathWithin(realpathSync.native("."), module) !== undefined) return ".";
  let folder = dirname(module);
  while (existsSync(join(folder, "__init__.py")) && folder !== dirname(folder)) folder = dirname(folder);
  return folder;
}

function placeIn(folder: Folder, given: string): string | undefined {
  return existsSync(given) ? pathWithin(folder.root, realpathSync.native(given)) : undefined;
}

function contractFile(folder: Folder, given: string): HostFile {
  const { name, bytes } = readInput(given);
  return { name: placeIn(folder, given) ?? basename(name), bytes };
}
