// Installs all that the tests need, once, before they start in parallel.
import { chromiumPath } from "./chromium.mjs";
import { corpus, PACKAGES, tool } from "./corpus.mjs";

chromiumPath();
for (const name of PACKAGES) corpus(name);
tool("python");
