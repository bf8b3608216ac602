// The entry for Node.

import { useModule } from "./engine.js";
import { compileModule } from "./host/module.js";

export * from "./library.js";
export { loadEntailment } from "./model/node.js";

useModule(compileModule);

/** Node needs no set-up. This is here so that the same code also runs in a browser. */
export async function init(): Promise<void> {}
