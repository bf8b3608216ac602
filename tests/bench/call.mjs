// `node call.mjs FUNCTION REQUEST.json`: one call of the npm package, as a user's script would make it.
import { readFileSync } from "node:fs";

const greenproof = await import("../../dist/index.js");
const [call, file] = process.argv.slice(2);
const report = greenproof[call](JSON.parse(readFileSync(file, "utf8")));
process.stdout.write(JSON.stringify(report));
