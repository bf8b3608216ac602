// Runs one function of the npm package for each message. playground/src/ui/analyser.rs reads the replies.
import * as exported from "./greenproof/browser.js";

const { init, GreenproofError, ...functions } = exported;

async function answer({ call, input }) {
  await init();
  try {
    return { report: functions[call](input) };
  } catch (error) {
    if (error instanceof GreenproofError && error.kind !== "internal") return { refused: error.message };
    throw error;
  }
}

self.onmessage = async ({ data }) => {
  self.postMessage(await answer(data).catch((error) => ({ crashed: error.message })));
};
