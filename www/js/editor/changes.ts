// Tints the lines that differ between the Before and After editors. It is only for the eye: no verdict rests on it.

import { Chunk } from "@codemirror/merge";
import { type Range, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { hasMarks } from "./marks.js";

export const DIFF_LIMITS = { scanLimit: 2000, timeout: 25 };
/** Long enough to let a verdict go first. */
const DELAY_MS = 120;

const sides = new Map<string, EditorView>();
const setChanged = StateEffect.define<DecorationSet>();
let timer: ReturnType<typeof setTimeout> | undefined;
let scrollsToChange = false;

export const changedLines = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (shown, { effects, changes }) =>
    (effects.find((effect) => effect.is(setChanged))?.value as DecorationSet | undefined) ?? shown.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

export function joinSides(pane: string, view: EditorView): void {
  if (pane === "before" || pane === "after") sides.set(pane, view);
}

export function leaveSides(view: EditorView): void {
  for (const [pane, known] of sides) if (known === view) sides.delete(pane);
  scheduleComparison({ scroll: false });
}

/** With `scroll`, both sides then show their first difference, unless there is a mark to show. */
export function scheduleComparison({ scroll }: { scroll: boolean }): void {
  scrollsToChange = scroll;
  clearTimeout(timer);
  timer = setTimeout(compare, scroll ? 0 : DELAY_MS);
}

export function lineUpOtherSide(view: EditorView, offset: number): void {
  scrollsToChange = false;
  const [before, after] = [sides.get("before"), sides.get("after")];
  const other = view === before ? after : view === after ? before : undefined;
  if (!other) return;
  const last = Chunk.build(view.state.doc, other.state.doc, DIFF_LIMITS).findLast(({ fromA }) => fromA <= offset);
  bringIntoView(other, !last ? offset : offset < last.toA ? last.fromB : last.toB + offset - last.toA);
}

function compare(): void {
  const [before, after] = [sides.get("before"), sides.get("after")];
  if (!before || !after) return void (before ?? after)?.dispatch({ effects: setChanged.of(Decoration.none) });
  const chunks = Chunk.build(before.state.doc, after.state.doc, DIFF_LIMITS);
  const removed = chunks.flatMap(({ fromA, toA }) => tinted(before.state.doc, fromA, toA, "removed"));
  const added = chunks.flatMap(({ fromB, toB }) => tinted(after.state.doc, fromB, toB, "added"));
  before.dispatch({ effects: setChanged.of(Decoration.set(removed)) });
  after.dispatch({ effects: setChanged.of(Decoration.set(added)) });
  if (scrollsToChange && chunks[0] && !after.state.field(hasMarks)) {
    bringIntoView(before, chunks[0].fromA);
    bringIntoView(after, chunks[0].fromB);
  }
}

function tinted(doc: Text, from: number, to: number, name: string): Range<Decoration>[] {
  const [tint, lines] = [Decoration.line({ class: name }), [] as Range<Decoration>[]];
  for (let start = from; start < to && start <= doc.length; start = doc.lineAt(start).to + 1) {
    lines.push(tint.range(start));
  }
  return lines;
}

/** Unlike `EditorView.scrollIntoView`, this never moves the page, nor what is in sight already. */
export function bringIntoView(view: EditorView, offset: number): void {
  view.requestMeasure({
    read: ({ scrollDOM, state }) => {
      const { top, bottom } = view.lineBlockAt(Math.min(offset, state.doc.length));
      const isInSight = top >= scrollDOM.scrollTop && bottom <= scrollDOM.scrollTop + scrollDOM.clientHeight;
      return isInSight ? scrollDOM.scrollTop : top - scrollDOM.clientHeight / 3;
    },
    write: (top) => view.scrollDOM.scrollTo({ top }),
  });
}
