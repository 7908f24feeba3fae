import type { VNode } from "preact";
import { type Cell, isCode, type Kind } from "../../model/cell.js";
import type { Notebook } from "../../model/notebook.js";
import { t } from "../../words/index.js";
import { IconButton } from "../Icon.js";
import { nameOf, OFFERED } from "./kinds.js";

interface Props {
  notebook: Notebook;
  cell: Cell;
}

function Arranging({ notebook, cell }: Props): VNode {
  return (
    <>
      <IconButton icon="up" label={t.moveUp} onClick={() => notebook.move(cell, -1)} />
      <IconButton icon="down" label={t.moveDown} onClick={() => notebook.move(cell, 1)} />
      <IconButton
        icon="delete"
        label={t.deleteCell}
        // The second half of a double click falls on the cell that has moved up.
        onClick={({ detail }) => detail < 2 && notebook.remove(cell)}
      />
    </>
  );
}

export function ProseBar({ notebook, cell }: Props): VNode {
  return (
    <div class="prose-bar">
      <IconButton icon="edit" label={t.editCell} onClick={() => notebook.focus(cell, true)} />
      <Arranging notebook={notebook} cell={cell} />
    </div>
  );
}

export function CellBar({ notebook, cell }: Props): VNode {
  const { runner } = notebook;
  const count = cell.count === undefined ? "" : `[${cell.count}]`;
  return (
    <div class="cell-bar">
      {runner.running === cell ? (
        <IconButton icon="stop" label={t.interruptCell} onClick={() => runner.stop()} />
      ) : (
        <IconButton
          icon={isCode(cell.kind) ? "run" : "done"}
          label={t.runCell}
          onClick={() => notebook.run(cell)}
        />
      )}
      <span class="count">{runner.isQueued(cell) ? t.waiting : count}</span>
      <div class="cell-tools">
        <select
          aria-label={t.kindOfCell}
          value={cell.kind}
          onChange={(event) => notebook.setKind(cell, event.currentTarget.value as Kind)}
        >
          {[...new Set([...OFFERED, cell.kind])].map((kind) => (
            <option key={kind} value={kind}>
              {nameOf(kind)}
            </option>
          ))}
        </select>
        <Arranging notebook={notebook} cell={cell} />
      </div>
    </div>
  );
}
