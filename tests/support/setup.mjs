// Installs all that the tests need, once, before they start in parallel.
import { requireBubblewrap } from "./bubblewrap.mjs";
import { chromiumPath } from "./chromium.mjs";
import { corpus, PACKAGES, tool } from "./corpus.mjs";

chromiumPath();
requireBubblewrap();
for (const name of PACKAGES) corpus(name);
tool("python");
