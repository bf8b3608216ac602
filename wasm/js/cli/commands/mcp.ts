import { join } from "node:path";
import type { Command } from "commander";
import { ProjectTools } from "../../agent/tools.js";
import { addExamples } from "../help.js";
import { isTerminal } from "../terminal.js";
import { compileForManyRuns } from "../wasm.js";

const STDIN = 0;

export function addMcp(parent: Command): void {
  const command = parent
    .command("mcp")
    .description("Serve the checks to a coding agent, over standard input and output")
    .argument("[DIR]", "the root: no file outside it is read", ".")
    .action(run);
  addExamples(command, [
    ["agent install", "register this server with Claude Code"],
    ["mcp /home/me/shop", "the command to give any other MCP client"],
  ]);
}

function run(dir: string): void {
  compileForManyRuns();
  const tools = new ProjectTools(dir);
  if (isTerminal(STDIN)) process.stderr.write("Waiting for an MCP client on standard input; Ctrl-C ends it.\n");
  const { serve }: typeof import("../../agent/server.js") = require(join(__dirname, "mcp.cjs"));
  serve(tools);
}
