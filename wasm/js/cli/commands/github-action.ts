import type { Command } from "commander";
import { asGreenproofError, call } from "../../engine.js";
import { GreenproofError } from "../../error.js";
import type { CheckReport, Format, RenderOptions } from "../../generated.js";
import { Folder } from "../../host/disk.js";
import { throwIfUnreadable } from "../../host/earlier.js";
import { Git } from "../../host/git.js";
import { Workflow } from "../../host/workflow.js";
import { addExamples } from "../help.js";
import { changeFrom } from "../project.js";
import { print } from "../terminal.js";

interface Flags {
  base?: string;
  all?: boolean;
  refactor?: boolean;
  notes?: boolean;
}

interface Run {
  report: CheckReport;
  exitCode: number;
  /** Where the project is in the repository. */
  place: string;
}

export function addGithubAction(parent: Command): void {
  const command = parent
    .command("github-action")
    .description("`check` as a step of GitHub Actions, with annotations, a job summary and SARIF")
    .argument("[DIR]", "the project's folder", ".")
    .option("--base <REF>", "compare with the merge base with REF (default: from the workflow's event)")
    .option("--all", "also report faults that the change did not cause")
    .option("--refactor", "fail on every change of behaviour")
    .option("--notes", "make annotations and SARIF results of notes too")
    .action(run);
  addExamples(command, [["github-action services/billing", "what does this pull request break in one project?"]]);
}

/** Only workflow commands are printed: the runner obeys `##[...]` anywhere in any other line. */
function run(dir: string, flags: Flags): void {
  const workflow = new Workflow();
  const { report, exitCode, place } = checkOrExplain(dir, flags, workflow);
  const options: RenderOptions = { folder: place, color: false, verbose: false };
  const render = (shown: CheckReport, format: Format): string =>
    call((wasm) => wasm.render(JSON.stringify(shown), { format, ...options }));
  const diagnostics = report.diagnostics.filter(({ severity }) => flags.notes || severity !== "note");

  print(Buffer.from(render({ ...report, diagnostics }, "github")));
  workflow.summarise(render(report, "markdown"));
  workflow.output("status", report.status);
  workflow.outputFile("json", render(report, "json"));
  // Code scanning closes each alert that an upload lacks.
  if (report.status !== "inconclusive") workflow.outputFile("sarif", render({ ...report, diagnostics }, "sarif"));
  process.exitCode = exitCode;
}

/** A refusal becomes a report, so that its remedy is shown on the pull request and not only in the log. */
function checkOrExplain(dir: string, flags: Flags, workflow: Workflow): Run {
  try {
    return check(new Folder(dir), flags, workflow);
  } catch (thrown) {
    const report: CheckReport = {
      command: "check",
      schema_version: 1,
      status: "inconclusive",
      summary: `Nothing was checked: ${asGreenproofError(thrown).message}`,
      checked: {},
      diagnostics: [],
      unchecked: [],
      version_bump: null,
      contract_edits: [],
      modules: [],
    };
    return { report, exitCode: 2, place: "" };
  }
}

function check(folder: Folder, flags: Flags, workflow: Workflow): Run {
  const git = Git.around(folder);
  if (!git)
    throw new GreenproofError("input", `${folder.given} is not in a git repository; run actions/checkout first`);
  const base = flags.base || workflow.base(git);
  if (!base && flags.refactor) throw new GreenproofError("usage", "this event brings no change; give `base` a commit");
  // The index is what was checked out, without whatever earlier steps have built.
  const change = changeFrom(folder, { base: base ?? "HEAD", staged: true });
  const options = { all: flags.all ?? !base, refactor: flags.refactor ?? false };
  const [json, exitCode] = call((wasm) => wasm.check(change, options, { format: "json" }));
  throwIfUnreadable();
  return { report: JSON.parse(new TextDecoder().decode(json)), exitCode, place: git.prefix };
}
