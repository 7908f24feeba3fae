import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Exercise } from "../../formats/lesson.js";
import { type Cell, hasPassed } from "../../model/cell.js";
import { locale, t } from "../../words/index.js";
import { Icon } from "../Icon.js";
import { Markdown } from "../output/Prose.js";

function Verdict({ cell }: { cell: Cell }): VNode {
  const found = cell.source === cell.ranSource ? cell.outcome.mistake : undefined;
  const mistake = hasPassed(cell) ? null : found;
  const verdict = mistake === undefined ? "none" : mistake ? "wrong" : "right";
  const message = mistake ? t.mistake(mistake) : mistake === null ? t.right : t.unchecked;
  return (
    <p class="verdict" data-verdict={verdict} aria-live="polite">
      {mistake === null && <Icon name="done" />}
      {message.split("`").map((part, i) => (i % 2 ? <code key={i}>{part}</code> : part))}
    </p>
  );
}

interface Props {
  cell: Cell;
  exercise: Exercise;
  onUse(solution: string): void;
}

export function ExerciseView({ cell, exercise, onUse }: Props): VNode {
  const [open, setOpen] = useState<"hint" | "solution">();
  const toggle = (help: "hint" | "solution") => (
    <button
      type="button"
      class="outlined"
      aria-expanded={open === help}
      onClick={() => setOpen(open === help ? undefined : help)}
    >
      {t[help]}
    </button>
  );
  return (
    <div class="exercise">
      <Verdict cell={cell} />
      {toggle("hint")}
      {toggle("solution")}
      {open === "hint" && (
        <div class="help hint">
          <Markdown text={exercise.hint[locale]} base="" />
        </div>
      )}
      {open === "solution" && (
        <div class="help solution">
          <pre>{exercise.solution}</pre>
          <button type="button" class="outlined" onClick={() => onUse(exercise.solution)}>
            {t.useSolution}
          </button>
        </div>
      )}
    </div>
  );
}
