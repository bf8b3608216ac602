// Installs all that the tests need before they start in parallel, and prints where the Python linters are.
import { chromiumPath } from "./chromium.mjs";
import { corpus, PACKAGES, tool } from "./corpus.mjs";

chromiumPath();
for (const name of PACKAGES) corpus(name);
console.log(JSON.stringify({ ruff: tool("ruff"), mypy: tool("mypy") }));
