// A lesson is Markdown in two languages around one copy of the code. See docs/lessons.md.
import MarkdownIt from "markdown-it";
import type { Language } from "../kernel/protocol.js";
import type { Locale } from "../words/index.js";

export type Translated = Record<Locale, string>;

export interface Exercise {
  solution: string;
  /** A likely mistake, which the tests expect the check to catch. */
  wrong: string;
  check: string;
  hint: Translated;
}

export interface Code {
  language: Language;
  source: string;
  exercise?: Exercise;
}

export type Part = Code | { prose: Translated };

const LANGUAGES: Record<string, Language> = { python: "python", js: "javascript" };
const FENCE = /^(?:(python|js)(?: (exercise|solution|wrong|check))?|hint)$/;

const blocks = new MarkdownIt().disable(["inline", "linkify", "replacements", "smartquotes"]);

function translated(text: string): Translated {
  const [en, zh = en] = text.split(/^<!-- zh -->$/m).map((half) => half.trim());
  return { en, zh };
}

export function readLesson(markdown: string): Part[] {
  const lines = markdown.split(/\r?\n/);
  const parts: Part[] = [];
  let exercise: Exercise | undefined;
  let next = 0;
  const addProseUpTo = (end: number) => {
    const prose = lines.slice(next, end).join("\n").trim();
    if (prose) parts.push({ prose: translated(prose) });
  };
  for (const { type, level, info, map, content } of blocks.parse(markdown, {})) {
    const match = type === "fence" && level === 0 && FENCE.exec(info.trim());
    if (!match || !map) continue;
    addProseUpTo(map[0]);
    next = map[1];
    const [, fence, role] = match;
    const source = content.trimEnd();
    if (fence && (!role || role === "exercise")) {
      exercise = role ? { solution: "", wrong: "", check: "", hint: translated("") } : undefined;
      parts.push({ language: LANGUAGES[fence], source, exercise });
    } else if (!exercise) {
      throw new Error(`line ${map[0] + 1}: "${info}" must follow an exercise`);
    } else {
      Object.assign(exercise, fence ? { [role]: source } : { hint: translated(source) });
    }
  }
  addProseUpTo(lines.length);
  return parts;
}
