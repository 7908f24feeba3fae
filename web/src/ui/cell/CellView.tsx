import type { RefObject, VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { isDisplay } from "../../kernel/output.js";
import { type Cell, isCode } from "../../model/cell.js";
import { Classroom } from "../../model/classroom.js";
import { exerciseOf } from "../../model/course.js";
import type { Notebook } from "../../model/notebook.js";
import { t } from "../../words/index.js";
import { Editor } from "../editor/Editor.js";
import { InputField } from "../output/InputField.js";
import { OutputView } from "../output/OutputView.js";
import { Markdown } from "../output/Prose.js";
import { CellBar, ProseBar } from "./CellBar.js";
import { ExerciseView } from "./ExerciseView.js";
import { obey } from "./keys.js";
import { nameOf } from "./kinds.js";

interface Props {
  notebook: Notebook;
  cell: Cell;
}

const PREVIEW_CHARACTERS = 2000;

export function stateOf({ runner }: Notebook, cell: Cell): "idle" | "queued" | "running" {
  if (runner.running === cell) return "running";
  return runner.isQueued(cell) ? "queued" : "idle";
}

/** Whether the element has been near the viewport, or was once `wanted` anyway. */
function useSeen(element: RefObject<Element | null>, wanted: boolean): boolean {
  const [seen, setSeen] = useState(wanted);
  useEffect(() => {
    if (wanted) return setSeen(true);
    if (seen || !element.current) return;
    const observer = new IntersectionObserver(
      (entries) => entries.some(({ isIntersecting }) => isIntersecting) && setSeen(true),
      { rootMargin: "100%" },
    );
    observer.observe(element.current);
    return () => observer.disconnect();
  }, [seen, wanted]);
  return seen || wanted;
}

function Rendered({ notebook, cell }: Props): VNode {
  return (
    <>
      <Markdown
        text={cell.source}
        base={Classroom.base(notebook)}
        attachments={cell.kept.attachments}
      />
      {!cell.source.trim() && <p class="placeholder">{t.emptyProse}</p>}
      <ProseBar notebook={notebook} cell={cell} />
    </>
  );
}

function Card({ notebook, cell }: Props): VNode {
  const failure = cell.source === cell.ranSource ? cell.outcome.error : undefined;
  const exercise = exerciseOf(cell);
  function rewrite(source: string): void {
    notebook.setSource(cell, source);
    notebook.focus(cell, true);
  }
  const prompt = notebook.runner.running === cell && notebook.runner.prompt;
  function answer(line: string): void {
    notebook.runner.answer(line);
    notebook.focus(cell);
  }
  const repair = failure?.repair;
  const isUndefined = failure?.name === "NameError" || failure?.name === "ReferenceError";
  const above = isUndefined ? notebook.unrunAbove(cell) : [];
  function runAbove(): void {
    for (const each of [...notebook.unrunAbove(cell), cell]) notebook.run(each);
  }
  return (
    <>
      <CellBar notebook={notebook} cell={cell} />
      <Editor
        kind={cell.kind}
        source={cell.source}
        failure={failure}
        runner={notebook.runner}
        onEdit={(source) => notebook.setSource(cell, source)}
        onLeave={() => notebook.focus(cell)}
      />
      {isCode(cell.kind) && (
        <OutputView notebook={notebook} output={cell.output} outcome={cell.outcome} />
      )}
      {prompt && <InputField key={prompt} prompt={prompt} onEnter={answer} />}
      {repair && (
        <div class="repair">
          <button type="button" class="outlined" onClick={() => rewrite(repair.source)}>
            {t.repair[repair.reason]}
          </button>
        </div>
      )}
      {above.length > 0 && (
        <div class="repair">
          <button type="button" class="outlined" onClick={runAbove}>
            {t.runAbove}
          </button>
        </div>
      )}
      {exercise && isCode(cell.kind) && (
        <ExerciseView cell={cell} exercise={exercise} onUse={rewrite} />
      )}
    </>
  );
}

export function CellView({ notebook, cell, early }: Props & { early: boolean }): VNode {
  const section = useRef<HTMLElement>(null);
  const request = notebook.focusRequest?.cell === cell ? notebook.focusRequest : undefined;
  const isAsking = notebook.runner.running === cell && notebook.runner.prompt !== undefined;
  const seen = useSeen(section, early || request !== undefined || isAsking);
  const rendered = cell.kind === "markdown" && !cell.editing;
  const Body = rendered ? Rendered : Card;

  useLayoutEffect(() => {
    if (!request) return;
    notebook.focusRequest = undefined;
    const editor = request.inside && section.current?.querySelector<HTMLElement>(".cm-content");
    (editor || section.current)?.focus({ preventScroll: true });
    section.current?.scrollIntoView({ block: "nearest" });
  }, [request]);

  const state = stateOf(notebook, cell);
  const displays = cell.output.items.filter(isDisplay).length;
  useLayoutEffect(() => {
    if (!notebook.following || notebook.runner.latest !== cell) return;
    // A verdict is the last thing in its cell, but the output matters more where both do not fit.
    for (const part of [":scope > :last-child", ".output"]) {
      section.current?.querySelector(part)?.scrollIntoView({ block: "nearest" });
    }
  }, [state, displays, cell.output.items.length, cell.outcome]);

  return (
    // biome-ignore lint/a11y/useSemanticElements: a cell is no part of a form.
    <section
      ref={section}
      class={rendered ? "cell rendered" : "cell card"}
      role="group"
      aria-label={t.cell(nameOf(cell.kind))}
      data-kind={cell.kind}
      data-state={state}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: Jupyter's keys act on the focused cell.
      tabIndex={0}
      onKeyDownCapture={(event) => obey(event, notebook, cell)}
      onDblClick={() => rendered && notebook.focus(cell, true)}
    >
      {seen ? (
        <Body notebook={notebook} cell={cell} />
      ) : (
        <pre class="preview">{cell.source.slice(0, PREVIEW_CHARACTERS)}</pre>
      )}
    </section>
  );
}
