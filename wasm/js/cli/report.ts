// The options and the last step of every command that prints a report.

import { type Command, Option } from "commander";
import type { HostOutput, Rendered } from "#wasm";
import { type Bindings, call } from "../engine.js";
import type { Format, RenderOptions } from "../generated.js";
import type { Folder } from "../host/disk.js";
import { throwIfUnreadable } from "../host/earlier.js";
import { placeOf } from "../host/project.js";
import { clearProgress } from "./progress.js";
import { print, STDOUT, usesColor } from "./terminal.js";

const FORMATS: readonly Format[] = ["text", "brief", "json", "markdown", "sarif", "github"];

export interface ReportFlags {
  format: Format;
  verbose?: boolean;
}

export function addReportOptions(command: Command, verbose = "show notes, and every unchecked item"): void {
  command
    .addOption(new Option("--format <FORMAT>", "how to print the report").choices(FORMATS).default("text"))
    .option("-v, --verbose", verbose);
}

/** Prints what `run` renders, and sets the exit code. The report's paths are relative to `folder`. */
export function report(
  flags: ReportFlags,
  run: (wasm: Bindings, output: HostOutput) => Rendered,
  folder?: Folder,
): void {
  const output = outputFor(flags, folder);
  finish(call((wasm) => run(wasm, output)));
}

export function finish([bytes, exitCode]: Rendered): void {
  throwIfUnreadable();
  clearProgress();
  print(bytes);
  process.exitCode = exitCode;
}

export function outputFor(flags: ReportFlags, folder?: Folder): HostOutput & RenderOptions {
  const needsPlace = flags.format === "sarif" || flags.format === "github";
  return {
    format: flags.format,
    color: usesColor(STDOUT),
    verbose: flags.verbose ?? false,
    folder: folder && needsPlace ? placeOf(folder) : "",
  };
}
