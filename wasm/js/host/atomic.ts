// Replaces a file at once: a reader, or a crash, meets the old content or the new.

import { chmodSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

interface Replacing {
  /** The exact permissions, as of a file that is replaced. */
  mode?: number | undefined;
  isExecutable?: boolean;
  /** Set where the content is only there to save time, and need not outlast a power cut. */
  isExpendable?: boolean;
  /** Where the file that is there goes, once the new one is whole. */
  keepAs?: string | undefined;
}

/** A link at `file` is replaced, not followed. */
export function replaceFile(file: string, content: string | Uint8Array, how: Replacing = {}): void {
  // Not the process's id, which in a container is that of the run that was killed.
  const draft = join(dirname(file), `.${basename(file)}.${Math.random().toString(36).slice(2)}.tmp`);
  try {
    writeFileSync(draft, content, { flag: "wx", mode: how.isExecutable ? 0o755 : 0o666, flush: !how.isExpendable });
    if (how.mode !== undefined) chmodSync(draft, how.mode);
    if (how.keepAs) renameSync(file, how.keepAs);
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}
