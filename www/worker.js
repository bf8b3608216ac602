// Runs one function of the npm package for each message. playground/src/ui/analyser.rs reads the replies.
import * as greenproof from "./greenproof/browser.js";

async function answer({ call, input }) {
  await greenproof.init();
  try {
    return { report: greenproof[call](input) };
  } catch (error) {
    if (error instanceof greenproof.GreenproofError && error.kind !== "internal") return { refused: error.message };
    throw error;
  }
}

self.onmessage = async ({ data }) => {
  self.postMessage(await answer(data).catch((error) => ({ crashed: error.message })));
};
