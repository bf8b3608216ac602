// Claude Code's Stop hook. It cannot loop: it blocks only a stop that the event says is the turn's first.

import { changeFrom } from "../cli/project.js";
import { asGreenproofError, call } from "../engine.js";
import type { CheckReport } from "../generated.js";
import { Folder } from "../host/disk.js";
import { throwIfUnreadable } from "../host/earlier.js";

const ADVICE =
  "Mend those that your edits caused, without waivers or changes to Greenproof's settings. Tell the user of any that remain.";

interface StopAnswer {
  decision?: "block";
  /** For the agent. */
  reason?: string;
  /** For the user. */
  systemMessage?: string;
}

export function answerToStop(readEvent: () => Uint8Array, dir: string, flags: { base?: string }): StopAnswer {
  try {
    const mayBlock = isFirstStop(readEvent());
    const change = changeFrom(new Folder(dir), { ...flags, cache: true });
    const [bytes] = call((wasm) => wasm.check(change, {}, { format: "json" }));
    throwIfUnreadable();
    const json = new TextDecoder().decode(bytes);
    const { status, summary, checked }: CheckReport = JSON.parse(json);
    const wasOnlyTalk = change.uncommitted && change.changed?.length === 0 && checked.changed === undefined;
    if (status === "pass" || wasOnlyTalk) return {};
    if (status === "inconclusive") return { systemMessage: `Greenproof was inconclusive: ${summary}` };
    const brief = call((wasm) => wasm.render(json, { format: "brief" }));
    if (mayBlock) return { decision: "block", reason: `greenproof check: ${brief}\n${ADVICE}` };
    return { systemMessage: `The agent has stopped, but greenproof check says ${brief.split("\n")[0]}` };
  } catch (thrown) {
    return { systemMessage: `Greenproof checked nothing: ${asGreenproofError(thrown).message}` };
  }
}

/** An event that is not understood might be any stop. */
function isFirstStop(event: Uint8Array): boolean {
  try {
    return JSON.parse(new TextDecoder().decode(event)).stop_hook_active === false;
  } catch {
    return false;
  }
}
