// Shows the parameters of the Python call that is being typed, or on Shift-Tab.
import { type Extension, Prec, StateEffect, StateField } from "@codemirror/state";
import { type Command, EditorView, keymap, showTooltip, type Tooltip } from "@codemirror/view";
import { h, render } from "preact";
import type { Ask } from "../../kernel/client.js";

const show = StateEffect.define<Tooltip | null>();

const shown = StateField.define<Tooltip | null>({
  create: () => null,
  update(tooltip, { effects, changes, docChanged, selection }) {
    for (const effect of effects) if (effect.is(show)) return effect.value;
    if (!tooltip || (selection && !docChanged)) return null;
    return docChanged ? { ...tooltip, pos: changes.mapPos(tooltip.pos) } : tooltip;
  },
  provide: (field) => showTooltip.from(field),
});

function tooltipOf(pos: number, { signature, doc }: { signature: string; doc: string }): Tooltip {
  const dom = Object.assign(document.createElement("div"), { className: "signature" });
  render([h("code", null, signature), doc && h("p", null, doc)], dom);
  return { pos, above: true, create: () => ({ dom }) };
}

/** Returns whether one was open. */
export function closeSignature(view: EditorView): boolean {
  if (!view.state.field(shown, false)) return false;
  view.dispatch({ effects: show.of(null) });
  return true;
}

export function signatureHelp(ask: Ask): Extension {
  /** Tries the text before the cursor with each of the endings. */
  async function lookUp(view: EditorView, endings: string[]): Promise<void> {
    const { head } = view.state.selection.main;
    const before = view.state.sliceDoc(0, head);
    const answers = await Promise.all(endings.map((ending) => ask("signature", before + ending)));
    const help = answers.find(Boolean);
    const typedOn = view.state.sliceDoc(0, view.state.selection.main.head).startsWith(before);
    if (view.hasFocus && typedOn) {
      view.dispatch({ effects: show.of(help ? tooltipOf(head, help) : null) });
    }
  }

  const onShiftTab: Command = (view) => {
    const { head, empty } = view.state.selection.main;
    if (!empty || !view.state.sliceDoc(view.state.doc.lineAt(head).from, head).trim()) return false;
    lookUp(view, ["(", ""]);
    return true;
  };

  return [
    shown,
    EditorView.updateListener.of(({ view, state, transactions, focusChanged }) => {
      if (focusChanged && state.field(shown)) view.dispatch({ effects: show.of(null) });
      const typed = transactions.some((transaction) => transaction.isUserEvent("input.type"));
      const changed = transactions.some(({ docChanged }) => docChanged);
      const { head } = state.selection.main;
      const opened = typed && /[(,]/.test(state.sliceDoc(head - 1, head));
      if (opened || (changed && state.field(shown))) lookUp(view, [""]);
    }),
    Prec.high(keymap.of([{ key: "Shift-Tab", run: onShiftTab }])),
  ];
}
