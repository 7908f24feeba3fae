// Turns a pasted transcript into plain code, as an edit of its own that Undo takes back.
import { isolateHistory } from "@codemirror/commands";
import { syntaxTree } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { type EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import type { Runner } from "../../model/runner.js";

/** The kernel decides, so this only spares it the pastes that are plainly no transcript. */
const PROMPT = /^\s*(>>>|In\s?\[)/m;

export function plainPaste(transcribe: Runner["transcribe"]): Extension {
  return ViewPlugin.define((view: EditorView) => {
    // The reader may type on before the kernel answers.
    const waiting = new Set<{ from: number; to: number }>();

    function convert(from: number, to: number, pasted: string): void {
      const range = { from, to };
      waiting.add(range);
      transcribe(pasted, (insert) => {
        if (!waiting.delete(range) || view.state.sliceDoc(range.from, range.to) !== pasted) return;
        view.dispatch({ changes: { ...range, insert }, annotations: isolateHistory.of("full") });
      });
    }

    return {
      update({ changes, transactions, startState }: ViewUpdate) {
        for (const range of waiting) {
          [range.from, range.to] = [changes.mapPos(range.from, 1), changes.mapPos(range.to, -1)];
        }
        if (
          !transactions.some(
            (one) => one.isUserEvent("input.paste") || one.isUserEvent("input.drop"),
          )
        )
          return;
        changes.iterChanges((at, _end, from, to, inserted) => {
          const isInText = /String|Comment/.test(syntaxTree(startState).resolveInner(at, -1).name);
          if (!isInText && PROMPT.test(String(inserted))) convert(from, to, String(inserted));
        });
      },
      destroy: () => waiting.clear(),
    };
  });
}
