import type { ErrorKind } from "./generated.js";

/** `internal` is a fault in Greenproof itself. */
export type GreenproofErrorKind = ErrorKind | "internal";

/** Why a request could not be answered. Faults in the checked code are diagnostics, not errors. */
export class GreenproofError extends Error {
  override readonly name = "GreenproofError";
  readonly kind: GreenproofErrorKind;

  constructor(kind: GreenproofErrorKind, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.kind = kind;
  }
}
