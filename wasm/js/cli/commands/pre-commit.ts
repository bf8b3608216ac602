import type { Command } from "commander";
import { GreenproofError } from "../../error.js";
import { Folder } from "../../host/disk.js";
import { Git } from "../../host/git.js";
import { addExamples } from "../help.js";
import { addProjectOptions, type ChangeFlags, changeFrom } from "../project.js";
import { report } from "../report.js";
import { compileForOneCheck } from "../wasm.js";

const INCONCLUSIVE = 3;

export function addPreCommit(parent: Command): void {
  const command = parent
    .command("pre-commit")
    .description("`check` as a hook of the pre-commit framework, which decides what the change is")
    .option("--refactor", "fail on every change of behaviour")
    .option("-v, --verbose", "show notes, and every unchecked item")
    .action(run);
  addProjectOptions(command);
  addExamples(command, [["pre-commit services/billing", "the `entry` of a hook for one project of a monorepo"]]);
}

function run(dir: string, flags: { cache: boolean; refactor?: boolean; verbose?: boolean }): void {
  compileForOneCheck();
  const folder = new Folder(dir);
  // git names the index to the hooks of a commit.
  const isCommit = Boolean(process.env.GIT_INDEX_FILE);
  // Under `pre-commit run --all-files` nothing need be staged, and an empty change would pass unseen.
  const subject: ChangeFlags = range(folder) ?? (isCommit ? { staged: true } : { base: "HEAD", all: true });
  const change = changeFrom(folder, { ...subject, cache: flags.cache });
  const options = { all: subject.all ?? false, refactor: flags.refactor ?? false };
  report({ ...flags, format: "text" }, (wasm, output) => wasm.check(change, options, output));
  if (isCommit && process.exitCode === INCONCLUSIVE) {
    process.stderr.write("greenproof: inconclusive, which does not block a commit.\n");
    process.exitCode = 0;
  }
}

/** Of `pre-commit run --from-ref A --to-ref B`. */
function range(folder: Folder): ChangeFlags | undefined {
  const { PRE_COMMIT_FROM_REF: base, PRE_COMMIT_TO_REF: last } = process.env;
  if (!base || !last) return undefined;
  const git = Git.around(folder);
  const commit = (ref: string) => git?.answer(["rev-parse", "--verify", "--end-of-options", `${ref}^{commit}`]);
  if (commit(last) !== commit("HEAD")) {
    throw new GreenproofError("usage", `the change ends at ${last}, which is not checked out; check it out first`);
  }
  return { base, staged: true };
}
