// The entailment model, which has a WebAssembly module of its own.

import { createBindings } from "greenproof:model";
import { GreenproofError } from "../error.js";
import type { HubModel, OnProgress } from "./hub.js";

/** What `loadEntailment` gives, to pass to `cite` as `entail`. */
export interface EntailmentModel {
  /** That `hypothesis` follows from `premise`, from 0 to 1. Undefined if they are too long. */
  probability(premise: string, hypothesis: string): number | undefined;
}

export interface EntailmentOptions {
  /** Holds the three files of a DeBERTa-v3 NLI model: a path in Node, a URL in a browser. Without it, the hub. */
  folder?: string | URL | undefined;
  /** A mirror of the Hugging Face hub. */
  hub?: string | undefined;
  onProgress?: OnProgress;
}

export const ENTAILMENT: HubModel = {
  name: "cross-encoder/nli-deberta-v3-xsmall",
  revision: "a150876415327c80daeff35ca6f68f5ed8cf5c24",
  files: [
    { name: "config.json", size: 1053, sha256: "8d9f07bf7ba54a6fc3b1962483056f94c39dcf188db4cf61843e1c88f94b2342" },
    {
      name: "tokenizer.json",
      size: 8_656_624,
      sha256: "5124ef2ead1a10a717703bc436de7f353da76d6340e4587719b42b1693707964",
    },
    {
      name: "model.safetensors",
      size: 283_353_172,
      sha256: "4e4fc4977f8d29d2a164255c8f69b9d6c158deeb309bb5e70445b94666ccd9e9",
    },
  ],
};

/** `contents` are in the order of `ENTAILMENT.files`. Each model has its own instance, whose memory goes with it. */
export async function startEntailment(module: WebAssembly.Module, contents: Uint8Array[]): Promise<EntailmentModel> {
  const bindings = createBindings();
  await bindings.default({ module_or_path: module });
  const model = worded(() => new bindings.Entailment(...(contents as [Uint8Array, Uint8Array, Uint8Array])));
  return { probability: (premise, hypothesis) => worded(() => model.probability(premise, hypothesis)) };
}

function worded<T>(work: () => T): T {
  try {
    return work();
  } catch (cause) {
    throw new GreenproofError("input", `cannot run the entailment model: ${cause}`, { cause });
  }
}
