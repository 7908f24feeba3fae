// The lessons that come with the notebook.
import { type Contents, contentsOf } from "../formats/contents.js";
import { type Exercise, type Part, readLesson, type Translated } from "../formats/lesson.js";
import type { Check } from "../kernel/protocol.js";
import { locale } from "../words/index.js";
import { type Cell, newCell } from "./cell.js";

export interface Lesson {
  /** Without the file's number, so that saved work survives a new order. */
  key: string;
  title: Translated;
  parts: Part[];
}

const FILES = import.meta.glob<string>("../../lessons/*.md", {
  query: "?raw",
  import: "default",
  eager: true,
});

export const LESSONS: Lesson[] = Object.entries(FILES).map(([path, markdown]) => {
  const [en, zh] = Array.from(markdown.matchAll(/^# (.+)$/gm), ([, title]) => title);
  const key = path.replace(/.*\/\d*-?(.+)\.md/, "lesson/$1");
  return { key, title: { en, zh }, parts: readLesson(markdown) };
});

/** A saved cell knows its exercise by the first line of the check, so that the rest may change. */
const nameOf = (check: string | undefined) => check?.split("\n", 1)[0];

const translations = new Map<string, Translated>();
const exercises = new Map<string | undefined, Exercise>();
for (const part of LESSONS.flatMap(({ parts }) => parts)) {
  if ("prose" in part) translations.set(part.prose.en, part.prose).set(part.prose.zh, part.prose);
  else if (part.exercise) exercises.set(nameOf(part.exercise.check), part.exercise);
}

export const lessonAt = (key: string) => LESSONS.find((lesson) => lesson.key === key);

export const exerciseOf = (cell: Cell) => exercises.get(nameOf(cell.exercise));

export function checkOf(cell: Cell): Check | undefined {
  const exercise = exerciseOf(cell);
  if (!exercise) return undefined;
  const assigned = exercise.solution.matchAll(/^(?:const )?([\w, ]+) = /gm);
  return { check: exercise.check, names: [...assigned].flatMap(([, names]) => names.split(", ")) };
}

export function contentsOfLesson({ parts }: Lesson): Contents {
  return contentsOf(
    parts.map((part) =>
      "prose" in part
        ? newCell("markdown", part.prose[locale])
        : { ...newCell(part.language, part.source), exercise: nameOf(part.exercise?.check) },
    ),
  );
}

/** Puts the course's prose into the reader's language. What the reader has changed stays. */
export function translate(cells: Cell[]): void {
  for (const cell of cells) {
    if (cell.kind === "markdown")
      cell.source = translations.get(cell.source)?.[locale] ?? cell.source;
  }
}
