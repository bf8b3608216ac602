// The options of every command that runs a project's code in a sandbox.

import { type Command, Option } from "commander";
import type { Permissions } from "../host/sandbox.js";

export interface SandboxFlags extends Permissions {
  python?: string;
}

export function addSandboxOptions(command: Command): void {
  const repeated = (given: string, earlier: string[] = []): string[] => [...earlier, given];
  const options = [
    new Option("--python <PATH>", "the interpreter that has your tests' dependencies (default: python3)"),
    new Option("--allow-network", "let the tests reach the network"),
    new Option("--allow-env <NAME>", "let them see this environment variable; may be repeated").argParser(repeated),
    new Option("--allow-path <PATH>", "let them read this file or folder; may be repeated").argParser(repeated),
    new Option("--no-sandbox", "run changed code with all of your access to files and the network"),
  ];
  for (const option of options) command.addOption(option.helpGroup("Where the tests run:"));
}
