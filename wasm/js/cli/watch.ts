// `--watch`. It polls, because change notices miss network and container mounts, and git's own state.

import { setTimeout as sleep } from "node:timers/promises";
import type { HostChange, HostOutput, HostTree, Rendered } from "#wasm";
import { asGreenproofError, type Bindings } from "../engine.js";
import { GreenproofError } from "../error.js";
import type { Folder } from "../host/disk.js";
import { pathsOf, WarmProject } from "../host/warm.js";
import type { ChangeFlags } from "./project.js";
import { outputFor, type ReportFlags } from "./report.js";
import { isTerminal, print, printError, STDOUT } from "./terminal.js";
import { compileForManyRuns } from "./wasm.js";

const PAUSE_MS = { least: 150, most: 1000 };
/** Within those bounds, looking takes a tenth of one core. */
const PAUSE_PER_LOOK = 9;
const CLEAR_SCREEN = "\x1b[2J\x1b[3J\x1b[H";

type Analysis = (wasm: Bindings, change: HostChange, output: HostOutput) => Rendered;

/** Prints the report, and again whenever it changes. Only bad usage in the first run ends it. */
export async function watch(dir: string, flags: ChangeFlags & ReportFlags, analyse: Analysis): Promise<void> {
  if (flags.before !== undefined || flags.patch !== undefined) {
    throw new GreenproofError("usage", "--watch follows the working tree or the index; leave out --before and --patch");
  }
  compileForManyRuns();
  const project = new WarmProject(dir);
  const output = outputFor(flags, project.folder);
  let judged: string | undefined;
  let shown: string | undefined;
  const show = (text: string, write: () => void): void => {
    if (text === shown) return;
    shown = text;
    const isScreen = isTerminal(STDOUT);
    if (isScreen) print(Buffer.from(CLEAR_SCREEN));
    write();
    if (isScreen) print(Buffer.from("\nWatching for changes; Ctrl-C ends it.\n"));
  };
  for (;;) {
    const started = performance.now();
    let lookedFor = 0;
    try {
      const change = project.change({ base: flags.base, staged: flags.staged, all: flags.all });
      const state = stateOf(change, project.folder);
      lookedFor = performance.now() - started;
      if (state !== judged) {
        judged = state;
        const [bytes] = project.run((wasm) => analyse(wasm, change, output));
        show(Buffer.from(bytes).toString(), () => print(bytes));
      }
    } catch (thrown) {
      const error = asGreenproofError(thrown);
      if (shown === undefined && error.kind === "usage") throw error;
      if (lookedFor === 0) judged = undefined;
      show(error.message, () => printError(error.message));
    }
    await sleep(Math.min(Math.max(PAUSE_MS.least, lookedFor * PAUSE_PER_LOOK), PAUSE_MS.most));
  }
}

/** The same for as long as the report must be. A file that was only just written differs once more when it settles. */
function stateOf({ after, before, changed, suspects }: HostChange, folder: Folder): string {
  const versions = (tree?: HostTree) =>
    tree && pathsOf(tree).map((path) => [path, tree.version?.(path) ?? folder.status(path)?.ctimeMs]);
  return JSON.stringify([versions(after), versions(before), changed, suspects]);
}
