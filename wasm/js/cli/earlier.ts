// The analysis carries on past a file that it cannot read. Without a file's earlier state, though, an edit
// looks like an addition and would pass, so such a run ends in the error and not in a report.

import type { HostTree } from "#wasm";

let failure: unknown;

export function mustBeReadable(tree: HostTree): HostTree {
  return {
    ...tree,
    read(path: string): Uint8Array {
      try {
        return tree.read(path);
      } catch (error) {
        failure ??= error;
        throw error;
      }
    },
  };
}

export function throwIfUnreadable(): void {
  if (failure) throw failure;
}
