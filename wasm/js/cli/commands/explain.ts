import { type Command, Option } from "commander";
import { addExamples } from "../help.js";
import { type ReportFlags, report } from "../report.js";

export function addExplain(parent: Command): void {
  const command = parent
    .command("explain")
    .description("What does a rule report, and what does it leave alone?")
    .argument("[RULE]", "a name such as stale-mock; without it, all are listed")
    .addOption(new Option("--format <FORMAT>", "how to print it").choices(["text", "json", "markdown"]).default("text"))
    .action((rule: string | undefined, flags: ReportFlags) =>
      report(flags, (wasm, output) => wasm.explain(rule, output)),
    );
  addExamples(command, [
    ["explain", "every rule, with its default severity"],
    ["explain stale-mock", "one rule, with an example that it reports and one that it does not"],
  ]);
}
