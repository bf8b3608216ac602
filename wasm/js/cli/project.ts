// The DIR and CHANGE arguments, shared by the commands that read a project.

import { type Command, Option } from "commander";
import type { HostChange, HostTree } from "#wasm";
import type { Folder } from "../host/disk.js";
import { mustBeReadable } from "../host/earlier.js";
import { openChange, openTree } from "../host/project.js";
import type { Snapshot } from "../host/repository.js";
import { readInput } from "./input.js";
import { withProgress } from "./progress.js";

export interface ChangeFlags {
  base?: string;
  staged?: boolean;
  before?: string;
  patch?: string;
  all?: boolean;
  cache?: boolean;
}

export function addProjectOptions(command: Command): void {
  command.argument("[DIR]", "the project's folder", ".").option("--no-cache", "neither read nor write the cache");
}

export function addChangeOptions(command: Command): void {
  const options = [
    new Option("--base <REF>", "the working tree against its merge base with REF (default: HEAD)"),
    new Option("--staged", "what is in the index, not the working tree"),
    new Option("--before <DIR>", "against an earlier copy; needs no git").conflicts(["base", "staged", "patch"]),
    new Option("--patch <FILE>", "a diff that DIR already contains; - reads stdin").conflicts(["base", "staged"]),
  ];
  for (const option of options) command.addOption(option.helpGroup("Which change:"));
}

export function treeFrom(folder: Folder, snapshot?: Snapshot): HostTree {
  return withProgress(openTree(folder, snapshot));
}

export function changeFrom(folder: Folder, flags: ChangeFlags): HostChange {
  const patch = flags.patch === undefined ? undefined : readInput(flags.patch);
  const change = openChange(folder, { ...flags, patch });
  return {
    ...change,
    after: withProgress(change.after),
    before: change.before && withProgress(mustBeReadable(change.before)),
  };
}
