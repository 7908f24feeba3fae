import MarkdownIt from "markdown-it";
import type { Language } from "../kernel/protocol.js";
import { type Cell, newCell } from "./cell.js";

const FENCES = new Map<string, Language>([
  ["python", "python"],
  ["js", "javascript"],
]);

/** A lesson is Markdown, in which each top-level `python` or `js` fence is a cell to run. */
export function parseLesson(markdown: string): Cell[] {
  const lines = markdown.split(/\r?\n/);
  const cells: Cell[] = [];
  let next = 0;
  const addProseUpTo = (end: number) => {
    const prose = lines.slice(next, end).join("\n").trim();
    if (prose) cells.push(newCell("markdown", prose));
  };
  for (const { type, level, info, map, content } of new MarkdownIt().parse(markdown, {})) {
    const language = type === "fence" && level === 0 && FENCES.get(info.trim());
    if (!language || !map) continue;
    addProseUpTo(map[0]);
    cells.push(newCell(language, content.trimEnd()));
    next = map[1];
  }
  addProseUpTo(lines.length);
  return cells;
}
