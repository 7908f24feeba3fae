// The outer structure of a Markdown file: its front matter, and fences between stretches of prose.
import { parse } from "yaml";

export interface Fence {
  indent: string;
  /** What follows the opening mark. */
  info: string;
  body: string;
  /** All of it, as it was written. */
  text: string;
}

/** A cell as Jupyter's format has it. */
export interface TextCell {
  cell_type: "code" | "markdown" | "raw";
  source: string;
  metadata?: { tags: string[] };
}

/** Prose that follows other prose joins its cell, unless a `BREAK` lies between them. */
export type Piece = string | TextCell;
export const BREAK: TextCell = { cell_type: "markdown", source: "" };

const OPENING = /^([ \t]*)(?:(`{3,})([^`]*)|(~{3,})(.*)|(:{3,})( *\{.*))$/;

export function blocksOf(text: string): (string | Fence)[] {
  const lines = text.split("\n");
  const blocks: (string | Fence)[] = [];
  let proseStart = 0;
  for (let start = 0; start < lines.length; start++) {
    const [, indent, mark, info] = OPENING.exec(lines[start])?.filter((x) => x !== undefined) ?? [];
    if (!mark) continue;
    const closing = new RegExp(`^[ \\t]{0,${indent.length + 3}}${mark}+[ \\t]*$`);
    let end = start + 1;
    while (end < lines.length && !closing.test(lines[end])) end++;
    const inner = lines.slice(start + 1, end);
    if (start > proseStart) blocks.push(lines.slice(proseStart, start).join("\n"));
    blocks.push({
      indent,
      info: info.trim(),
      body: inner.map((line) => line.replace(indent ? RegExp(`^${indent}`) : "", "")).join("\n"),
      text: lines.slice(start, end + 1).join("\n"),
    });
    [start, proseStart] = [end, end + 1];
  }
  return [...blocks, lines.slice(proseStart).join("\n")];
}

/** Undefined unless the text is YAML. */
export function readYaml(text: string): unknown {
  try {
    // YAML can hold a cycle, which could not be saved.
    return JSON.parse(JSON.stringify(parse(text, { logLevel: "error" })));
  } catch {
    return undefined;
  }
}

/** Lines of dashes around anything but a YAML mapping are rules, and stay. */
export function splitFrontMatter(text: string): [Record<string, unknown>, string] {
  const [whole = "", yaml = ""] = /^---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)/s.exec(text) ?? [];
  const matter = readYaml(yaml);
  return matter?.constructor === Object ? [Object(matter), text.slice(whole.length)] : [{}, text];
}

/** The settings at the start of a directive, as `:name: value` or in YAML, and the rest. */
export function splitOptions(body: string): [Record<string, unknown>, string] {
  const [lines] = /^(?:[ \t]*:[\w-]+:(?:[ \t].*)?(?:\n|$))+/.exec(body) ?? [];
  if (!lines) return splitFrontMatter(body);
  const options = Array.from(lines.matchAll(/:([\w-]+):(.*)/g), ([, name, x]) => [name, x.trim()]);
  return [Object.fromEntries(options), body.slice(lines.length)];
}

/** `tags` is a list, or the text of one. */
export function codeCell(source: string, tags?: unknown): TextCell {
  const list = typeof tags === "string" ? readYaml(tags) : tags;
  const metadata = Array.isArray(list) ? { tags: list.map(String) } : undefined;
  return { cell_type: "code", source, metadata };
}

export function cellsOf(pieces: Piece[]): TextCell[] {
  const cells: TextCell[] = [];
  let prose: TextCell | undefined;
  for (const piece of pieces) {
    if (typeof piece !== "string") {
      prose = undefined;
      cells.push(piece);
    } else if (prose) {
      prose.source += `\n${piece}`;
    } else {
      prose = { cell_type: "markdown", source: piece };
      cells.push(prose);
    }
  }
  return cells
    .map((cell) => ({ ...cell, source: cell.source.replace(/^(?:[ \t]*\n)+/, "").trimEnd() }))
    .filter(({ cell_type, source }) => source !== "" || cell_type === "code");
}
