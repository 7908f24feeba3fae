// The lessons, read as the page reads them.
import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { runnerImport } from "vite";

const inWeb = (path) => fileURLToPath(new URL(`../../web/${path}`, import.meta.url));
const { readLesson } = (await runnerImport(inWeb("src/formats/lesson.ts"))).module;

export const LESSONS = readdirSync(inWeb("lessons")).map((file) => {
  const parts = readLesson(readFileSync(inWeb(`lessons/${file}`), "utf8"));
  const code = parts.filter(({ prose }) => !prose);
  return {
    name: file.replace(/^\d+-|\.md$/g, ""),
    prose: parts.flatMap(({ prose }) => prose ?? []),
    code,
    exercises: code.flatMap(({ exercise }) => exercise ?? []),
  };
});
