// d2lbook's Markdown, in which one page has a tab for each framework.
import { blocksOf, codeCell, type Piece } from "./blocks.js";
import { titleOf } from "./headings.js";
import type { References } from "./references.js";
import { replaceOutsideCode, textOfRst } from "./roles.js";
import { isToc, readToc } from "./toc.js";

const INPUT = /^\{\.python +\.input\b/;
const CODE_TAB = /^(?:#@tab|%%tab)[ \t]+(.*)\n?/m;
const PROSE_TAB = /^:begin_tab:`(.*)`[ \t]*\n([\s\S]*?)^:end_tab:[ \t]*$/gm;
/** What a slide shows too, and what only a slide shows. */
const SLIDE =
  /[[(]\*\*(?<both>(?:`[^`]*`|[^*`]|\*(?!\*))+?\*?)\*\*(?:\)|\](?!\((?![*~])))|[[(]~~[\s\S]+?~~[\])]/;
const FIGURE = /^!\[(.*)\]\((.*)\)[ \t]*((?:\s*\n:(?:width|height|label):`.*`[ \t]*)+)/gm;
const EQUATION = /\$\$\s*\n:eqlabel:`(.*)`/g;
const LABELLED = /^((?:.+\n)?.+)\n+:label:`(.*)`[ \t]*$/gm;
const OTHER_MARK = /^:(?:label|eqlabel|width|height|bibliography):`.*`[ \t]*$/gm;

export const isD2lbook = (text: string) =>
  /^(?:```(?:\{\.python +\.input|(?:toc|eval_rst) *$)|:(?:label|begin_tab):`)/m.test(text);

const isForPaddle = (tabs: string) => /\b(all|paddle)\b/.test(tabs);

function readProse(text: string, references: References): string {
  return replaceOutsideCode(text, SLIDE, ({ both = "" }) => both)
    .replace(FIGURE, (_, caption, address, marks: string) => {
      const pairs = Array.from(marks.matchAll(/:(\w+):`(.*)`/g), (found) => found.slice(1));
      const { label: name, ...size } = Object.fromEntries(pairs);
      return references.figure(address, { name, ...size }, caption);
    })
    .replace(EQUATION, (_, name) => ` \\qquad ${references.number("equation", name)}$$\n`)
    .replace(LABELLED, (_, above: string, name) => {
      const title = titleOf(above);
      if (title) references.heading(name, title);
      const isTable = !title && above.includes("|");
      return isTable ? `${above}\n\n**${references.number("table", name)}**\n` : above;
    })
    .replace(OTHER_MARK, "");
}

export function readD2lbook(text: string, references: References): Piece[] {
  // Among tabs, a cell that names none belongs to the book's first framework.
  const hasTabs = CODE_TAB.test(text);
  const chosen = text.replace(PROSE_TAB, (_, tabs, prose) => (isForPaddle(tabs) ? prose : ""));
  return blocksOf(chosen).flatMap((block): Piece | Piece[] => {
    if (typeof block === "string") return readProse(block, references);
    if (isToc(block)) return references.list(readToc(block));
    if (block.info === "eval_rst") return textOfRst(block.body);
    if (!INPUT.test(block.info)) return block.text;
    const isShown = !hasTabs || isForPaddle(CODE_TAB.exec(block.body)?.[1] ?? "");
    return isShown ? codeCell(block.body.replace(CODE_TAB, "")) : [];
  });
}
