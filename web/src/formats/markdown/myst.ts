// MyST's Markdown, whose directives become cells or the plain Markdown that reads most like them.
import { BREAK, blocksOf, codeCell, type Fence, type Piece, splitOptions } from "./blocks.js";
import { titleOf } from "./headings.js";
import type { References } from "./references.js";
import { textOfRst } from "./roles.js";
import { readToc } from "./toc.js";

const DIRECTIVE = /^\{([a-z][\w:-]*)\}\s*(.*)/;
const CELL_BREAK = /^\+\+\+(?:[ \t].*)?$/m;
const TARGET = /^\((\S+)\)=[ \t]*$(?=\s*(.*\n?.*))/gm;
/** A line that starts with `%` is a comment, as it is within a formula. */
const COMMENT = /^%.*\n?/gm;
const EQUATION = /\$\$[ \t]*\((\S+)\)[ \t]*$/gm;
/** These only arrange what they hold. */
const CONTAINERS = /^(tab-set|grid|grid-item|div|container|only|glossary|panels|full-width)$/;
/** The argument of these is their title, and their own name is not shown. */
const TITLED = /^(admonition|dropdown|toggle|topic|sidebar|margin|epigraph|tab-item|.*card)$/;

export const isMyst = (text: string) =>
  /^[ \t]*(?:`{3,}|:{3,}) *\{(?!python\b)[a-z][\w:-]*\}|^\(\S+\)=$|\{(?:ref|doc|cite)\}`/m.test(
    text,
  );

const prefixed = (prefix: string, pieces: Piece[]) =>
  pieces.map((piece) => (typeof piece === "string" ? piece.replace(/^/gm, prefix) : piece));

function readProse(text: string, references: References): Piece[] {
  return text
    .replace(COMMENT, "")
    .replace(EQUATION, (_, name) => ` \\qquad ${references.number("equation", name)}$$`)
    .replace(TARGET, (_, name, below) => {
      references.heading(name, titleOf(below) ?? name);
      return "";
    })
    .split(CELL_BREAK)
    .flatMap((prose, index) => (index > 0 ? [BREAK, prose] : prose));
}

function formula(tex: string, label: unknown, references: References): string {
  const number = label ? ` \\qquad ${references.number("equation", String(label))}` : "";
  const lines = tex.trim().split(/\n\s*\n/);
  const joined = lines.join(" \\\\\n");
  // Sphinx aligns a formula of several lines without being asked to.
  const isAligned = joined.includes("\\\\") && !joined.includes("\\begin");
  return `\n$$\n${isAligned ? `\\begin{aligned}${joined}\\end{aligned}` : joined}${number}\n$$\n`;
}

function listTable(body: string): string {
  const items = (text: string, mark: RegExp) => text.split(mark).slice(1);
  const rows = items(body, /^[*-](?=\s)/m).map((row) =>
    items(row, /^ {1,3}[*-](?=\s|$)/m).map((item) => item.trim().replace(/\s+/g, " ")),
  );
  const [head = [], ...rest] = rows;
  const line = (row: string[]) => `| ${row.map((x) => x.replaceAll("|", "\\|")).join(" | ")} |`;
  return [head, head.map(() => "---"), ...rest].map(line).join("\n");
}

/** A note, an exercise, or any other directive that holds more Markdown. */
function aside(name: string, argument: string, inner: Piece[], isFolded: boolean): Piece[] {
  const kind = name.replace(/^prf:|-start$/, "").replace(/^./, (first) => first.toUpperCase());
  const [title, lead] = TITLED.test(name) ? [argument, ""] : [kind, argument];
  if (isFolded && !name.endsWith("-start") && inner.every((piece) => typeof piece === "string")) {
    return [`\n<details><summary>${title || "…"}</summary>\n`, lead, ...inner, "\n</details>\n"];
  }
  const quoted = [title && `**${title}**\n`, lead, ...inner].filter((piece) => piece !== "");
  return ["", ...prefixed("> ", quoted), ""];
}

function readDirective(fence: Fence, references: References): Piece[] {
  const [, name, argument] = DIRECTIVE.exec(fence.info) ?? [];
  const [options, body] = splitOptions(fence.body);
  const label = options.label ?? options.name;
  switch (name) {
    case "code-cell": {
      const load = options.load && `exec(open(${JSON.stringify(options.load)}).read())`;
      return [codeCell(String(load || body), options.tags)];
    }
    case "raw-cell":
      return [{ cell_type: "raw", source: body }];
    case "math":
      return [formula(`${argument}\n${body}`, label, references)];
    case "image":
    case "figure":
      return [references.figure(argument, { ...options, name: label }, body.trim())];
    case "table":
    case "list-table": {
      const number = label ? `**${references.number("table", String(label))}** ` : "";
      return [`\n${number}${argument}\n\n${name === "table" ? body : listTable(body)}\n`];
    }
    case "code":
    case "code-block":
    case "sourcecode":
    case "csv-table":
    case "mermaid":
      return [`~~~~${argument}\n${body.replace(/^\n/, "")}\n~~~~`];
    case "include":
    case "literalinclude":
      return [`\n[${argument}](<${argument}>)\n`];
    case "toctree":
      return "hidden" in options ? [] : [references.list(readToc(fence))];
    case "eval-rst":
      return [textOfRst(fence.body)];
    case "raw":
      return argument === "html" ? [`\n${body}\n`] : [];
  }
  if (/^(tableofcontents|contents|(foot)?bibliography|index|.*-end)$/.test(name)) return [];
  const inner = readMyst(body, references);
  if (CONTAINERS.test(name)) return ["", ...inner, ""];
  if (label) references.heading(String(label), argument || String(label));
  // A solution's argument is the label of its exercise.
  const shown = name.startsWith("solution") ? "" : argument;
  return aside(name, shown, inner, /dropdown|toggle/.test(`${name} ${options.class}`));
}

export function readMyst(text: string, references: References): Piece[] {
  return blocksOf(text).flatMap((block) => {
    if (typeof block === "string") return readProse(block, references);
    if (!DIRECTIVE.test(block.info)) return block.text;
    return prefixed(block.indent, readDirective(block, references));
  });
}
