import { type Command, InvalidArgumentError } from "commander";
import { serveSite } from "../../host/site.js";
import { addExamples } from "../help.js";
import { print } from "../terminal.js";

/** Always the same, because a browser keeps saved work by origin. */
const DEFAULT_PORT = 8417;

export function addPlayground(parent: Command): void {
  const command = parent
    .command("playground")
    .description("Serve the playground to a browser on this machine")
    .option("--port <N>", "the port on 127.0.0.1; 0 takes any free one", portOf, DEFAULT_PORT)
    .action(async ({ port }: { port: number }) => {
      print(new TextEncoder().encode(`The playground is at ${await serveSite(port)}\nPress Ctrl+C to stop it.\n`));
    });
  addExamples(command, [["playground", "then open the address that it prints"]]);
}

function portOf(given: string): number {
  if (!/^\d+$/.test(given) || Number(given) > 65535) throw new InvalidArgumentError("Give a number up to 65535.");
  return Number(given);
}
