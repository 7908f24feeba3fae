import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Cell } from "../../model/cell.js";
import type { Notebook } from "../../model/notebook.js";
import { t } from "../../words/index.js";
import { Icon } from "../Icon.js";
import { CellView, stateOf } from "./CellView.js";
import { nameOf, OFFERED } from "./kinds.js";
import "./cell.css";

/** Later cells get their editors and outputs only as they come into view. */
const DRAWN_AT_ONCE = 100;

/** Between cells it is for the pointer alone: the keyboard has A and B, and fewer stops. */
function Inserter({ notebook, before }: { notebook: Notebook; before?: Cell }): VNode {
  const index = () => (before ? notebook.cells.indexOf(before) : notebook.cells.length);
  return (
    <div class="inserter">
      {OFFERED.map((kind) => (
        <button
          key={kind}
          type="button"
          aria-label={t.addCell(nameOf(kind))}
          tabIndex={before ? -1 : 0}
          onClick={() => notebook.insert(index(), kind)}
        >
          <Icon name="add" />
          {nameOf(kind)}
        </button>
      ))}
    </div>
  );
}

/** Each keystroke redraws the notebook, in which this passes over the cells that are as they were. */
function Row({ notebook, cell, early }: { notebook: Notebook; cell: Cell; early: boolean }): VNode {
  const { kind, source, editing, count, output, outcome, passed } = cell;
  const request = notebook.focusRequest?.cell === cell && notebook.focusRequest;
  const prompt = notebook.runner.running === cell && notebook.runner.prompt;
  const state = stateOf(notebook, cell);
  return useMemo(
    () => (
      <>
        <Inserter notebook={notebook} before={cell} />
        <CellView notebook={notebook} cell={cell} early={early} />
      </>
    ),
    [kind, source, editing, count, output, outcome, passed, state, request, prompt, t],
  );
}

export function Cells({ notebook }: { notebook: Notebook }): VNode {
  return (
    <div class="cells">
      {notebook.cells.map((cell, index) => (
        <Row key={cell} notebook={notebook} cell={cell} early={index < DRAWN_AT_ONCE} />
      ))}
      <Inserter notebook={notebook} />
    </div>
  );
}
