import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Cell, Kind } from "../model/cell.js";
import type { Notebook } from "../model/notebook.js";
import { Editor } from "./Editor.js";
import { Icon } from "./Icon.js";
import { OutputView } from "./OutputView.js";
import { Prose } from "./Prose.js";

export const KINDS: [Kind, string][] = [
  ["python", "Python"],
  ["javascript", "JavaScript"],
  ["markdown", "Markdown"],
];

interface Props {
  notebook: Notebook;
  cell: Cell;
}

type State = "idle" | "queued" | "running";

function stateOf({ notebook: { runner }, cell }: Props): State {
  if (runner.running === cell) return "running";
  return runner.isQueued(cell) ? "queued" : "idle";
}

function IconButton(props: {
  icon: Parameters<typeof Icon>[0]["name"];
  label: string;
  onClick(): void;
}): VNode {
  return (
    <button type="button" title={props.label} aria-label={props.label} onClick={props.onClick}>
      <Icon name={props.icon} />
    </button>
  );
}

function CellBar({ notebook, cell }: Props): VNode {
  const state = stateOf({ notebook, cell });
  const label = cell.count === undefined ? "" : `[${cell.count}]`;
  return (
    <div class="cell-bar">
      {state === "running" ? (
        <IconButton icon="stop" label="Interrupt cell" onClick={() => notebook.runner.stop()} />
      ) : (
        <IconButton
          icon={cell.kind === "markdown" ? "done" : "run"}
          label="Run cell"
          onClick={() => notebook.run(cell)}
        />
      )}
      <span class="count">{state === "queued" ? "waiting" : label}</span>
      <select
        aria-label="Kind of cell"
        value={cell.kind}
        onChange={(event) => notebook.setKind(cell, event.currentTarget.value as Kind)}
      >
        {KINDS.map(([kind, name]) => (
          <option key={kind} value={kind}>
            {name}
          </option>
        ))}
      </select>
      <IconButton icon="delete" label="Delete cell" onClick={() => notebook.remove(cell)} />
    </div>
  );
}

export function CellView({ notebook, cell }: Props): VNode {
  const section = useRef<HTMLElement>(null);
  const rendered = cell.kind === "markdown" && !cell.editing;

  useLayoutEffect(() => {
    if (notebook.focusRequest !== cell) return;
    notebook.focusRequest = undefined;
    const target = section.current?.querySelector<HTMLElement>(".cm-content") ?? section.current;
    target?.focus({ preventScroll: true });
    section.current?.scrollIntoView({ block: "nearest" });
  });

  const state = stateOf({ notebook, cell });
  const hasChart = cell.output.points.length > 0;
  useLayoutEffect(() => {
    const worthSeeing = cell.outcome.error || hasChart || state === "running";
    if (notebook.following && state !== "queued" && worthSeeing) {
      section.current?.scrollIntoView({ block: "end" });
    }
  }, [state, hasChart]);

  // Heard on the way down, before CodeMirror can take Enter for a new line.
  function onKey(event: KeyboardEvent): void {
    if (event.key !== "Enter" || event.isComposing) return;
    if (event.shiftKey) notebook.runAndAdvance(cell);
    else if (event.ctrlKey || event.metaKey) notebook.run(cell);
    else if (event.target === section.current) notebook.edit(cell);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  return (
    <section
      ref={section}
      class={rendered ? "cell rendered" : "cell card"}
      aria-label={`${new Map(KINDS).get(cell.kind)} cell`}
      data-kind={cell.kind}
      data-state={state}
      tabIndex={-1}
      onKeyDownCapture={onKey}
      onDblClick={() => rendered && notebook.edit(cell)}
    >
      {rendered ? (
        <>
          <div class="prose-bar">
            <IconButton icon="edit" label="Edit cell" onClick={() => notebook.edit(cell)} />
            <IconButton icon="delete" label="Delete cell" onClick={() => notebook.remove(cell)} />
          </div>
          <Prose markdown={cell.source} />
        </>
      ) : (
        <>
          <CellBar notebook={notebook} cell={cell} />
          <Editor
            kind={cell.kind}
            initialSource={cell.source}
            failedLine={cell.failedLine}
            onEdit={(source) => notebook.setSource(cell, source)}
          />
          {cell.kind !== "markdown" && <OutputView output={cell.output} outcome={cell.outcome} />}
        </>
      )}
    </section>
  );
}
