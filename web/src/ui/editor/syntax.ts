// How each kind of cell is parsed, indented and coloured.
import { javascript } from "@codemirror/lang-javascript";
import { markdown } from "@codemirror/lang-markdown";
import { python } from "@codemirror/lang-python";
import { indentUnit, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { lineNumbers } from "@codemirror/view";
import { tagHighlighter, tags } from "@lezer/highlight";
import type { Kind } from "../../model/cell.js";

// Classes, not colours, so that the style sheet alone decides between light and dark.
const colours = syntaxHighlighting(
  tagHighlighter([
    { tag: [tags.keyword, tags.heading], class: "syntax-keyword" },
    { tag: [tags.string, tags.url, tags.monospace], class: "syntax-string" },
    { tag: [tags.number, tags.bool, tags.null], class: "syntax-constant" },
    { tag: tags.comment, class: "syntax-comment" },
    {
      tag: [tags.function(tags.variableName), tags.function(tags.propertyName), tags.className],
      class: "syntax-function",
    },
  ]),
);

export const SYNTAX: Record<Kind, Extension> = {
  python: [python(), indentUnit.of("    "), lineNumbers(), colours],
  javascript: [javascript(), lineNumbers(), colours],
  markdown: [markdown(), colours],
  raw: [],
};
