import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { javascript } from "@codemirror/lang-javascript";
import { markdown } from "@codemirror/lang-markdown";
import { python } from "@codemirror/lang-python";
import {
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { Compartment, type Extension, type Text } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tagHighlighter, tags } from "@lezer/highlight";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Kind } from "../model/cell.js";

const LANGUAGES: Record<Kind, Extension> = {
  python: [python(), indentUnit.of("    "), lineNumbers()],
  javascript: [javascript(), lineNumbers()],
  markdown: [markdown(), EditorView.lineWrapping],
};

// Classes, not colours, so that the style sheet alone decides between light and dark.
const highlighter = tagHighlighter([
  { tag: [tags.keyword, tags.heading], class: "syntax-keyword" },
  { tag: [tags.string, tags.url, tags.monospace], class: "syntax-string" },
  { tag: [tags.number, tags.bool, tags.null], class: "syntax-constant" },
  { tag: tags.comment, class: "syntax-comment" },
  {
    tag: [tags.function(tags.variableName), tags.function(tags.propertyName), tags.className],
    class: "syntax-function",
  },
]);

const BASICS: Extension = [
  history(),
  indentOnInput(),
  bracketMatching(),
  syntaxHighlighting(highlighter),
  keymap.of([...defaultKeymap, ...historyKeymap, indentWithTab]),
  EditorView.contentAttributes.of({ "aria-label": "Source" }),
];

const language = new Compartment();
const failure = new Compartment();

function markLine(text: Text, line: number | undefined): Extension {
  if (line === undefined || line < 1 || line > text.lines) return [];
  const mark = Decoration.line({ class: "failed-line" }).range(text.line(line).from);
  return EditorView.decorations.of(Decoration.set(mark));
}

interface Props {
  kind: Kind;
  /** After the first drawing, the editor owns the text and reports each change. */
  initialSource: string;
  failedLine: number | undefined;
  onEdit(source: string): void;
}

export function Editor({ kind, initialSource, failedLine, onEdit }: Props): VNode {
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);

  useLayoutEffect(() => {
    const reportEdits = EditorView.updateListener.of(({ docChanged, state }) => {
      if (docChanged) onEdit(state.doc.toString());
    });
    const view = new EditorView({
      parent: host.current ?? undefined,
      doc: initialSource,
      extensions: [BASICS, reportEdits, language.of([]), failure.of([])],
    });
    editor.current = view;
    return () => view.destroy();
  }, []);

  useLayoutEffect(() => {
    editor.current?.dispatch({ effects: language.reconfigure(LANGUAGES[kind]) });
  }, [kind]);

  useLayoutEffect(() => {
    const view = editor.current;
    view?.dispatch({ effects: failure.reconfigure(markLine(view.state.doc, failedLine)) });
  }, [failedLine]);

  return <div class="editor" ref={host} />;
}
