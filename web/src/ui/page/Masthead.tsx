// What stands above and below the cells: which notebook this is, and what comes next.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { addressOf } from "../../model/address.js";
import type { Autosave } from "../../model/autosave.js";
import { hasPassed } from "../../model/cell.js";
import { exerciseOf, LESSONS } from "../../model/course.js";
import type { Notebook } from "../../model/notebook.js";
import { locale, t } from "../../words/index.js";
import type { Shown } from "./shown.js";

const placeOf = ({ notebook }: Autosave) => LESSONS.findIndex(({ key }) => key === notebook.key);

function saveState({ workspace, current }: Shown): string {
  const { failure, folder, unsaved, revision, notebook } = current;
  if (failure || folder.failure) return t.notSaved;
  if (unsaved) return t.saving;
  if (workspace.shelf.isDeleted(notebook.key)) return t.deleted;
  return revision ? t.saved : "";
}

/** The name is saved as it is typed. The field keeps its spaces, and may be empty, until it is left. */
function Name({ notebook }: { notebook: Notebook }): VNode {
  const [typed, setTyped] = useState<string>();
  return (
    <input
      aria-label={t.name}
      value={typed ?? notebook.name}
      onInput={({ currentTarget: { value } }) => {
        setTyped(value);
        notebook.rename(value);
      }}
      onBlur={() => setTyped(undefined)}
    />
  );
}

export function Masthead(shown: Shown): VNode {
  const { workspace, current } = shown;
  const { notebook } = current;
  const place = placeOf(current);
  const exercises = notebook.cells.filter(exerciseOf);
  const done = exercises.filter(hasPassed);
  return (
    <div class="masthead">
      {workspace.shelf.isOwn(notebook.key) ? (
        <Name key={notebook.key} notebook={notebook} />
      ) : (
        <strong>{place < 0 ? notebook.name : t.lessonOf(place + 1, LESSONS.length)}</strong>
      )}
      {exercises.length > 0 && <span>{t.exercisesDone(done.length, exercises.length)}</span>}
      <span class="saved">{saveState(shown)}</span>
    </div>
  );
}

export function Neighbours({ workspace, current }: Shown): VNode | null {
  const lessons = LESSONS.map(({ key, title }) => ({ key, title: title[locale] }));
  const pages = placeOf(current) < 0 ? workspace.shelf.classroom.notebooks : lessons;
  const place = pages.findIndex(({ key }) => key === current.notebook.key);
  if (place < 0 || pages.length < 2) return null;
  const link = (rel: string, label: string, page?: (typeof pages)[number]) =>
    page && (
      <a href={addressOf(page.key)} rel={rel}>
        <small>{label}</small>
        {page.title}
      </a>
    );
  return (
    <nav class="neighbours" aria-label={t.neighbours}>
      {link("prev", t.previous, pages[place - 1])}
      {link("next", t.next, pages[place + 1])}
    </nav>
  );
}
