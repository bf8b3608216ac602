// The analysis carries on past a file that it cannot read. Without a file's earlier state, though, an edit
// looks like an addition and would pass, so such a run ends in the error and not in a report.

import type { HostTree } from "#wasm";

let failure: unknown;

export function mustBeReadable(earlier: HostTree): HostTree {
  return onFailedRead(earlier, (_, error) => (failure ??= error));
}

export function throwIfUnreadable(): void {
  if (failure) throw failure;
}

/** For a process that answers one question after another. */
export function forgetUnreadable(): void {
  failure = undefined;
}

export function onFailedRead(tree: HostTree, notice: (path: string, error: unknown) => void): HostTree {
  return {
    ...tree,
    read(path: string): Uint8Array {
      try {
        return tree.read(path);
      } catch (error) {
        notice(path, error);
        throw error;
      }
    },
  };
}
