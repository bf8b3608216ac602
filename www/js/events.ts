// What happens outside the Yew application. `playground/src/state/events.rs` reads these.

/** Each file's path, with a digest that tells whether two archives hold the same content there. */
type Listing = Record<string, number>;

export type HostEvent =
  | { type: "opening"; name: string; done: number; total: number }
  | { type: "archive"; id: string; listing: Listing }
  | { type: "project"; pane: string | null; name: string; archive: string; emptied: string[] }
  | { type: "texts"; pane: string | null; texts: [name: string, text: string][] }
  | { type: "link" | "elsewhere"; saved: string }
  | { type: "shared"; url: string; copied: boolean }
  | { type: "release" }
  | { type: "failed"; message: string };

const waiting: string[] = [];
let listener: ((json: string) => void) | undefined;

export function emit(event: HostEvent): void {
  const { type, ...fields } = event;
  const json = JSON.stringify({ [type]: fields });
  if (listener) listener(json);
  else waiting.push(json);
}

/** What happened while nobody was listening. */
export function takeEvents(): string[] {
  return waiting.splice(0);
}

export function listen(receive: (json: string) => void): void {
  listener = receive;
  for (const json of takeEvents()) receive(json);
}

/** A handler for a rejected promise. */
export function failed(what: string): (cause: unknown) => void {
  return (cause) => emit({ type: "failed", message: `${what}: ${cause instanceof Error ? cause.message : cause}.` });
}
