// What stands above and below the cells: which notebook this is, and what comes next.
import type { VNode } from "preact";
import { addressOf } from "../../model/address.js";
import { type Autosave, OWN } from "../../model/autosave.js";
import { exerciseOf, LESSONS } from "../../model/course.js";
import { locale, t } from "../../words/index.js";

const placeOf = ({ notebook }: Autosave) => LESSONS.findIndex(({ key }) => key === notebook.key);

function saveState({ failure, unsaved, revision }: Autosave): string {
  if (failure) return t.notSaved;
  if (unsaved) return t.saving;
  return revision ? t.saved : "";
}

export function Masthead({ current }: { current: Autosave }): VNode {
  const { notebook } = current;
  const place = placeOf(current);
  const exercises = notebook.cells.filter(exerciseOf);
  const done = exercises.filter(({ outcome }) => outcome.mistake === null);
  return (
    <div class="masthead">
      {notebook.key.startsWith(OWN) ? (
        <input
          key={`${notebook.key} ${notebook.name}`}
          aria-label={t.name}
          defaultValue={notebook.name}
          onChange={(event) => notebook.rename(event.currentTarget.value)}
        />
      ) : (
        <strong>{place < 0 ? notebook.name : t.lessonOf(place + 1, LESSONS.length)}</strong>
      )}
      {exercises.length > 0 && <span>{t.exercisesDone(done.length, exercises.length)}</span>}
      <span class="saved">{saveState(current)}</span>
    </div>
  );
}

export function Neighbours({ current }: { current: Autosave }): VNode | null {
  const place = placeOf(current);
  if (place < 0) return null;
  const link = (rel: string, label: string, lesson?: (typeof LESSONS)[number]) =>
    lesson && (
      <a href={addressOf(lesson.key)} rel={rel}>
        <small>{label}</small>
        {lesson.title[locale]}
      </a>
    );
  return (
    <nav class="neighbours" aria-label={t.neighbours}>
      {link("prev", t.previous, LESSONS[place - 1])}
      {link("next", t.next, LESSONS[place + 1])}
    </nav>
  );
}
