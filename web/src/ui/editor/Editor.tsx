import { currentCompletions } from "@codemirror/autocomplete";
import {
  defaultKeymap,
  history,
  historyKeymap,
  indentWithTab,
  isolateHistory,
} from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { Compartment, type Extension, Prec, type Text } from "@codemirror/state";
import { Decoration, EditorView, highlightSpecialChars, keymap } from "@codemirror/view";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Failure } from "../../kernel/protocol.js";
import { isCode, type Kind } from "../../model/cell.js";
import type { Runner } from "../../model/runner.js";
import { t } from "../../words/index.js";
import { completion } from "./completion.js";
import { plainPaste } from "./paste.js";
import { closeSignature, signatureHelp } from "./signature.js";
import { SYNTAX } from "./syntax.js";
import "./editor.css";

const BASICS: Extension = [
  history(),
  indentOnInput(),
  bracketMatching(),
  // Characters that reorder or hide text would let a stranger's code read as something else.
  highlightSpecialChars({ addSpecialChars: /[\u202a-\u202e\u2066-\u2069]/ }),
  EditorView.lineWrapping,
  keymap.of([...defaultKeymap, ...historyKeymap, indentWithTab]),
];

const setting = new Compartment();
const marks = new Compartment();

function settingFor(kind: Kind, { ask, transcribe }: Runner): Extension {
  return [
    SYNTAX[kind],
    isCode(kind) ? completion(kind, ask) : [],
    kind === "python" ? [signatureHelp(ask), plainPaste(transcribe)] : [],
    // Tab would be caught in here, so it passes by, and Enter on the cell leads in.
    EditorView.contentAttributes.of({ "aria-label": t.source, tabindex: "-1" }),
  ];
}

function marksOf(doc: Text, { line, column }: Partial<Failure> = {}): Extension {
  if (!line || line < 1 || line > doc.lines) return [];
  const { from, text } = doc.line(line);
  const found = [Decoration.line({ class: "failed-line" }).range(from)];
  const characters = [...text];
  if (column && characters[column - 1]) {
    const start = from + characters.slice(0, column - 1).join("").length;
    const end = start + characters[column - 1].length;
    found.push(Decoration.mark({ class: "failed-character" }).range(start, end));
  }
  return EditorView.decorations.of(Decoration.set(found, true));
}

/** The one stretch in which two texts differ. Replacing no more leaves the cursor where it is. */
function difference(old: string, text: string): { from: number; to: number; insert: string } {
  let [from, to, end] = [0, old.length, text.length];
  while (from < to && from < end && old[from] === text[from]) from++;
  while (from < to && from < end && old[to - 1] === text[end - 1]) [to, end] = [to - 1, end - 1];
  return { from, to, insert: text.slice(from, end) };
}

interface Props {
  kind: Kind;
  source: string;
  /** The error that this very source gave. */
  failure: Failure | undefined;
  runner: Runner;
  onEdit(source: string): void;
  onLeave(): void;
}

export function Editor({ kind, source, failure, runner, onEdit, onLeave }: Props): VNode {
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const written = useRef(source);

  useLayoutEffect(() => {
    const reportEdits = EditorView.updateListener.of(({ docChanged, state }) => {
      if (!docChanged) return;
      written.current = state.doc.toString();
      onEdit(written.current);
    });
    // An open list of completions takes the key. One that is only being looked for would too.
    function leave(view: EditorView): boolean {
      if (currentCompletions(view.state).length > 0) return false;
      if (!closeSignature(view)) onLeave();
      return true;
    }
    const leaving = Prec.highest(keymap.of([{ key: "Escape", run: leave }]));
    const view = new EditorView({
      parent: host.current ?? undefined,
      doc: source,
      extensions: [leaving, BASICS, reportEdits, setting.of([]), marks.of([])],
    });
    editor.current = view;
    return () => view.destroy();
  }, []);

  useLayoutEffect(() => {
    editor.current?.dispatch({ effects: setting.reconfigure(settingFor(kind, runner)) });
  }, [kind, t]);

  // A repair, a solution or another tab's change arrives as an edit, which the reader can undo.
  useLayoutEffect(() => {
    const view = editor.current;
    if (source === written.current) return;
    const changes = difference(String(view?.state.doc), source);
    view?.dispatch({ changes, annotations: isolateHistory.of("full") });
  }, [source]);

  useLayoutEffect(() => {
    const view = editor.current;
    view?.dispatch({ effects: marks.reconfigure(marksOf(view.state.doc, failure)) });
  }, [failure]);

  return <div class="editor" ref={host} />;
}
