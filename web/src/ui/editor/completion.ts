// Completes names from the kernel's live variables: after a dot, or on Tab.
import {
  acceptCompletion,
  autocompletion,
  type CompletionSource,
  currentCompletions,
  moveCompletionSelection,
  selectedCompletion,
  startCompletion,
} from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import { type Extension, Prec } from "@codemirror/state";
import { type Command, keymap } from "@codemirror/view";
import type { Ask } from "../../kernel/client.js";
import type { Language } from "../../kernel/protocol.js";

/** CodeMirror rebuilds these without the flag that Unicode's classes would need. */
const NAME = /^[\w$\xa1-\uffff]*$/;
const NAME_AT_END = /[\w$\xa1-\uffff]*$/;

const onTab: Command = (view) => {
  const { state } = view;
  if (currentCompletions(state).length > 0) {
    if (!selectedCompletion(state)) moveCompletionSelection(true)(view);
    return acceptCompletion(view);
  }
  const { head, empty } = state.selection.main;
  const before = state.sliceDoc(head - 1, head);
  return empty && head > 0 && (before === "." || NAME.test(before)) && startCompletion(view);
};

export function completion(language: Language, ask: Ask): Extension {
  const source: CompletionSource = async (context) => {
    const { state, pos, explicit } = context;
    const from = context.matchBefore(NAME_AT_END)?.from ?? pos;
    const isMember = from > 0 && state.sliceDoc(from - 1, from) === ".";
    const isText = /String|Comment|Number/.test(syntaxTree(state).resolveInner(pos, -1).name);
    if (isText || !(explicit || isMember)) return null;
    const options = await ask("complete", language, state.sliceDoc(0, pos));
    return options ? { from, options, validFor: NAME } : null;
  };
  return [
    // With nothing selected at first, Enter still ends the line.
    autocompletion({ override: [source], selectOnOpen: false, icons: false, interactionDelay: 0 }),
    Prec.high(keymap.of([{ key: "Tab", run: onTab }])),
  ];
}
