// Finds bubblewrap, or installs it. There is no way to skip the tests of the sandbox.
import { spawnSync } from "node:child_process";
import { run } from "./corpus.mjs";

const isInstalled = (program) => spawnSync(program, ["--version"]).status === 0;

export function requireBubblewrap() {
  if (!isInstalled("bwrap") && process.getuid?.() === 0 && isInstalled("apt-get")) {
    console.error("installing bubblewrap with apt-get");
    run("apt-get", ["update", "-qq"]);
    run("apt-get", ["install", "-qq", "--yes", "--no-install-recommends", "bubblewrap"]);
  }
  if (!isInstalled("bwrap")) throw new Error("the tests of the sandbox need bubblewrap; install it");
}
