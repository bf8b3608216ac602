import init, { start } from "greenproof:app";
import { followLink } from "./links.js";
import { acceptDrops } from "./opening.js";
import { workOffline } from "./releases.js";
import { restore } from "./storage.js";
import { restoreTheme } from "./theme.js";

/** The JSON of `www/examples`, filled in by `www/bundle.mjs`. */
declare const EXAMPLES: string;

async function main(): Promise<void> {
  restoreTheme();
  const [saved] = await Promise.all([restore(), init({ module_or_path: "page.wasm" })]);
  await followLink();
  addEventListener("hashchange", followLink);
  acceptDrops();
  start(EXAMPLES, JSON.stringify(saved));
  await workOffline();
}

main().catch((error) => {
  const app = document.getElementById("app");
  if (app) app.textContent = `Greenproof could not start (${error}). Reload to try again.`;
});
