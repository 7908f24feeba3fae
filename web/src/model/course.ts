// The lessons that come with the notebook.
import { type Contents, contentsOf } from "../formats/contents.js";
import { type Exercise, type Part, readLesson, type Translated } from "../formats/lesson.js";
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

const translations = new Map<string, Translated>();
const exercises = new Map<string | undefined, Exercise>();
for (const part of LESSONS.flatMap(({ parts }) => parts)) {
  if ("prose" in part) translations.set(part.prose.en, part.prose).set(part.prose.zh, part.prose);
  else if (part.exercise) exercises.set(part.exercise.check, part.exercise);
}

export const lessonAt = (key: string) => LESSONS.find((lesson) => lesson.key === key);

export const exerciseOf = (cell: Cell) => exercises.get(cell.exercise);

export function contentsOfLesson({ parts }: Lesson): Contents {
  return contentsOf(
    parts.map((part) =>
      "prose" in part
        ? newCell("markdown", part.prose[locale])
        : { ...newCell(part.language, part.source), exercise: part.exercise?.check },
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
