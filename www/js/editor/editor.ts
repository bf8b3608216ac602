// One CodeMirror editor, driven by `playground/src/ui/components/editor.rs`.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { diff } from "@codemirror/merge";
import { searchKeymap } from "@codemirror/search";
import { Annotation, EditorState, type Extension, type Transaction } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder } from "@codemirror/view";
import {
  bringIntoView,
  changedLines,
  DIFF_LIMITS,
  joinSides,
  leaveSides,
  lineUpOtherSide,
  scheduleComparison,
} from "./changes.js";
import { lineAt, type Mark, marks, offsetOf, setMarks } from "./marks.js";
import { theme } from "./theme.js";

interface Options {
  /** Documents with different keys have separate undo histories. */
  key: string;
  name: string;
  label: string;
  placeholder: string;
  read_only: boolean;
}

const fromApplication = Annotation.define<true>();

export class Editor {
  readonly #view: EditorView;
  readonly #onEdit: (text: string) => void;
  readonly #onJump: (place: string) => void;
  readonly #parked = new Map<string, EditorState>();
  #key = "";
  /** A document that was only just opened scrolls to its gravest mark. */
  #isUntouched = true;
  /** What the user typed, oldest first, from the text that the application last showed. */
  #typed: string[] = [];

  /** In a shadow root CodeMirror uses constructed style sheets, which the Content-Security-Policy allows. */
  constructor(parent: HTMLElement, pane: string, onEdit: (text: string) => void, onJump: (place: string) => void) {
    const root = parent.attachShadow({ mode: "open" });
    this.#view = new EditorView({ parent: root, root, dispatchTransactions: (all) => this.#apply(all) });
    this.#onEdit = onEdit;
    this.#onJump = onJump;
    joinSides(pane, this.#view);
  }

  show(text: string, optionsJson: string): void {
    const options: Options = JSON.parse(optionsJson);
    const echo = options.key === this.#key ? this.#typed.indexOf(text) : -1;
    this.#typed = echo < 0 ? [text] : this.#typed.slice(echo);
    // The application may be a keystroke behind.
    if (echo >= 0) return;
    if (options.key !== this.#key) this.#switchTo(text, options);
    const old = this.#view.state.doc.toString();
    if (old === text) return;
    const changes = diff(old, text, DIFF_LIMITS).map(({ fromA, toA, fromB, toB }) => ({
      from: fromA,
      to: toA,
      insert: text.slice(fromB, toB),
    }));
    this.#view.dispatch({ changes, annotations: fromApplication.of(true) });
  }

  mark(json: string): void {
    const shown: Mark[] = JSON.parse(json);
    this.#view.dispatch({ effects: setMarks.of(shown) });
    if (!this.#isUntouched || !shown[0]) return;
    this.#isUntouched = false;
    bringIntoView(this.#view, this.#offset(shown[0].line, 0));
  }

  reveal(line: number, column: number, focus: boolean): void {
    const anchor = this.#offset(line, column);
    this.#isUntouched = false;
    this.#view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    lineUpOtherSide(this.#view, anchor);
    if (!focus) return;
    this.#view.focus();
    // On a phone the page scrolls too, and the verdict covers its top.
    requestAnimationFrame(() => this.#view.dom.scrollIntoView({ block: "center" }));
  }

  destroy(): void {
    leaveSides(this.#view);
    this.#view.destroy();
  }

  /** The application hears of an edit before it is drawn, so that the analysis runs meanwhile. */
  #apply(transactions: readonly Transaction[]): void {
    const edit = transactions.findLast(({ docChanged }) => docChanged);
    if (edit && !edit.annotation(fromApplication)) {
      const text = edit.newDoc.toString();
      this.#typed.push(text);
      this.#onEdit(text);
    }
    this.#view.update(transactions);
    if (!edit) return;
    this.#isUntouched = false;
    scheduleComparison({ scroll: false });
  }

  #offset(line: number, column: number): number {
    return offsetOf(lineAt(this.#view.state.doc, line), column);
  }

  #switchTo(text: string, options: Options): void {
    this.#parked.set(this.#key, this.#view.state);
    this.#key = options.key;
    this.#isUntouched = true;
    const state = this.#parked.get(options.key);
    this.#view.setState(state ?? EditorState.create({ doc: text, extensions: this.#extensions(options) }));
    this.#view.scrollDOM.scrollTo(0, 0);
    scheduleComparison({ scroll: true });
  }

  #extensions(options: Options): Extension {
    const language = /\.pyi?$/.test(options.name) ? pythonLanguage : /\.json$/.test(options.name) ? json() : [];
    return [
      lineNumbers(),
      highlightSpecialChars(),
      history(),
      indentOnInput(),
      indentUnit.of("    "),
      bracketMatching(),
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
      placeholder(options.placeholder),
      language,
      theme,
      changedLines,
      marks(this.#onJump),
      EditorView.lineWrapping,
      EditorState.readOnly.of(options.read_only),
      EditorView.contentAttributes.of({ "aria-label": options.label, tabindex: "0" }),
    ];
  }
}
