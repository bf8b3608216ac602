import type { Command } from "commander";

/** Each example is the arguments of `greenproof`, and what they do. */
export function addExamples(command: Command, examples: readonly (readonly [string, string])[]): void {
  command.addHelpText("after", () => {
    const lines = examples.map(([args, purpose]) => `  # ${purpose}\n  greenproof ${args}`);
    return `\nExamples:\n${lines.join("\n")}\n\nExit codes: 0 pass, 1 fail, 2 bad usage or input, 3 inconclusive`;
  });
}
