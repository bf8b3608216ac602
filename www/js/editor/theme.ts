// The editor's look, from the variables in `styles/base.css`, which reach into its shadow root.

import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const tint = (colour: string, percent: number) => `color-mix(in srgb, var(${colour}) ${percent}%, var(--surface))`;
const control = {
  border: "1px solid var(--edge)",
  borderRadius: "5px",
  background: "var(--surface)",
  fontSize: "12px",
};

const look = EditorView.theme({
  "&": {
    height: "100%",
    maxHeight: "var(--editor-limit, none)",
    background: "var(--surface)",
    color: "var(--text)",
    fontSize: "var(--code-size)",
  },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", fontVariantLigatures: "none", lineHeight: "1.6" },
  ".cm-content": { padding: "8px 0", caretColor: "var(--text)" },
  ".cm-line": { padding: "0 12px 0 10px" },
  ".cm-gutters": { border: "0", background: "var(--surface)", color: "var(--quiet)" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "38px", padding: "0 8px" },
  ".cm-placeholder": { color: "var(--quiet)" },
  ".cm-specialChar": { color: "var(--red)" },
  ".cm-panels": { borderColor: "var(--line)", background: "var(--sunken)", color: "var(--text)" },
  ".cm-panel button, .cm-panel input": { color: "var(--text)" },
  ".cm-textfield, .cm-button": control,
  ".cm-searchMatch, &.cm-focused .cm-matchingBracket": { background: tint("--amber", 18) },

  ".added": { background: tint("--green", 8), boxShadow: "inset 2px 0 var(--green)" },
  ".removed": { background: tint("--red", 7), boxShadow: "inset 2px 0 var(--red)" },

  ".error": { "--tone": "var(--red)" },
  ".warning": { "--tone": "var(--amber)" },
  ".note": { "--tone": "var(--blue)" },
  ".pass": { "--tone": "var(--green)" },
  ".underlined": {
    textDecoration: "underline wavy var(--tone) 1px",
    textUnderlineOffset: "4px",
    textDecorationSkipInk: "none",
  },
  ".highlighted": { borderRadius: "3px", background: tint("--tone", 11) },
  ".label": { padding: "3px 12px 3px 10px" },
  ".label > div": {
    width: "fit-content",
    padding: "2px 9px",
    borderRadius: "6px",
    background: tint("--tone", 10),
    font: "12.5px / 1.6 var(--sans)",
    whiteSpace: "normal",
  },
  ".label b": { marginRight: "4px", color: "var(--tone)", fontWeight: "600" },
  ".label code": { font: "12px var(--mono)", fontVariantLigatures: "none" },
  ".label button": {
    minHeight: "24px",
    marginLeft: "10px",
    padding: "0",
    border: "0",
    background: "none",
    color: "var(--blue)",
    font: "inherit",
    textDecoration: "underline",
    cursor: "pointer",
  },
});

const colours = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--violet)" },
  { tag: tags.string, color: "var(--teal)" },
  { tag: [tags.number, tags.bool, tags.null, tags.meta], color: "var(--amber)" },
  { tag: [tags.function(tags.definition(tags.variableName)), tags.definition(tags.className)], color: "var(--blue)" },
  { tag: tags.comment, color: "var(--quiet)" },
]);

export const theme = [look, syntaxHighlighting(colours)];
