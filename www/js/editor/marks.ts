// Diagnostics and evidence in the code: an underline, and a label below the line that links to the other places.

import { type Extension, type Line, type Range, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";

/** `Mark` in `playground/src/state/marks.rs`. */
export interface Mark {
  line: number;
  column: number;
  end_column: number;
  tone: string;
  is_evidence: boolean;
  label: string;
  message: string;
  links: { text: string; place: unknown }[];
}

type Jump = (place: string) => void;

export const setMarks = StateEffect.define<Mark[]>();

export const hasMarks = StateField.define<boolean>({
  create: () => false,
  update: (had, { effects }) => effects.reduce((has, one) => (one.is(setMarks) ? one.value.length > 0 : has), had),
});

export function marks(jump: Jump): Extension {
  const decorations = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update(shown, { effects, changes, newDoc }) {
      const given = effects.find((effect) => effect.is(setMarks))?.value as Mark[] | undefined;
      const ranges = given?.flatMap((mark) => decorate(mark, newDoc, jump));
      return ranges ? Decoration.set(ranges, true) : shown.map(changes);
    },
    provide: (field) => EditorView.decorations.from(field),
  });
  return [decorations, hasMarks];
}

export function lineAt(doc: Text, number: number): Line {
  return doc.line(Math.min(Math.max(number, 1), doc.lines));
}

/** Reports count code points from 1, and 0 is the whole line; CodeMirror counts UTF-16 units. */
export function offsetOf(line: Line, column: number): number {
  if (column === 0) return line.to - line.text.trimStart().length;
  return line.from + [...line.text].slice(0, column - 1).join("").length;
}

function decorate(mark: Mark, doc: Text, jump: Jump): Range<Decoration>[] {
  const line = lineAt(doc, mark.line);
  const from = offsetOf(line, mark.column);
  const to = mark.end_column > mark.column ? offsetOf(line, mark.end_column) : line.to;
  const style = `${mark.is_evidence ? "highlighted" : "underlined"} ${mark.tone}`;
  const underline = from < to ? [Decoration.mark({ class: style }).range(from, to)] : [];
  const label = Decoration.widget({ widget: new Label(mark, jump), block: true, side: 1 });
  return mark.label ? [...underline, label.range(line.to)] : underline;
}

class Label extends WidgetType {
  constructor(
    readonly mark: Mark,
    readonly jump: Jump,
  ) {
    super();
  }

  override eq({ mark }: Label): boolean {
    return JSON.stringify(mark) === JSON.stringify(this.mark);
  }

  override toDOM(): HTMLElement {
    const { tone, label, message, links } = this.mark;
    const parts = message.split("`");
    const prose = parts.length % 2 ? parts.map((part, index) => (index % 2 ? element("code", part) : part)) : [message];
    const buttons = links.map(({ text, place }) =>
      Object.assign(element("button", text), { onclick: () => this.jump(JSON.stringify(place)) }),
    );
    const box = element("div", element("b", label), " ", ...prose, ...buttons);
    return Object.assign(element("div", box), { className: `label ${tone}` });
  }
}

function element(tag: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}
