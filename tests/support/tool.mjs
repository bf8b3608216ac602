// Prints the path of a pinned Python tool: `node tests/support/tool.mjs griffe`.
import { tool } from "./corpus.mjs";

console.log(tool(process.argv[2]));
