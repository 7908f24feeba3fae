// Markdown with TeX, as Jupyter reads it: formulas come out first, so that nothing in them is taken
// for emphasis, a list or a table's column.
import MarkdownIt from "markdown-it";

export const MAX_FORMULA = 10_000;

const renderer = new MarkdownIt({ html: true, linkify: true });
const { escapeHtml } = renderer.utils;

// No formula has a backtick, so none reaches from one piece of code into another.
const ANY = `[^\`]{1,${MAX_FORMULA}}?`;
const IN_PARAGRAPH = String.raw`(?:\\[^\`]|[^$\`\\\n]|\n(?![ \t>]*\n)){1,${MAX_FORMULA}}`;
const FORMULA = new RegExp(
  [
    String.raw`\\[\\$]`,
    String.raw`\$\$(?<display>${ANY})\$\$`,
    String.raw`(?<environment>\\begin\{(?<name>[a-z]+\*?)\}${ANY}\\end\{\k<name>\})`,
    // In "$5 or $10" the second sign starts a price.
    String.raw`\$(?<inline>${IN_PARAGRAPH})\$(?!\d)`,
  ].join("|"),
  "g",
);

/**
 * A formula's number stands between two of these. Its ends are punctuation, as a dollar sign is to
 * the rules of emphasis, and neither Markdown nor an address changes them.
 */
const MARK = `@${crypto.getRandomValues(new Uint32Array(2)).join("")}@`;
const MARKS_AND_TAGS = new RegExp(String.raw`<\/?(?:pre|code)\b|[<>]|${MARK}(\d+)${MARK}`, "g");

/** Whether a formula of several lines is in a quotation, whose sign then starts each of them. */
const isQuoted = (text: string, at: number, tex: string) =>
  tex.includes("\n") && /^ *>/.test(text.slice(text.lastIndexOf("\n", at) + 1, at));

/** HTML in which each formula is an element with its TeX, and `data-math` "inline" or "display". */
export function renderMarkdown(text: string): string {
  const formulas: { source: string; html: string }[] = [];
  const marked = text.replace(FORMULA, (source, display, environment, _name, inline, at) => {
    let tex = display ?? environment ?? inline;
    if (tex === undefined) return source;
    if (isQuoted(text, at, tex)) tex = tex.replace(/\n[ \t>]*/g, "\n");
    const kind = inline === undefined ? "display" : "inline";
    formulas.push({ source, html: `<span data-math="${kind}">${escapeHtml(tex)}</span>` });
    return MARK + (formulas.length - 1) + MARK;
  });

  let [codeDepth, isInTag] = [0, false];
  return renderer.render(marked).replace(MARKS_AND_TAGS, (found, number) => {
    if (number !== undefined) {
      const { source, html } = formulas[number];
      return codeDepth > 0 || isInTag ? escapeHtml(source) : html;
    }
    isInTag = found !== ">";
    if (found.length > 1) codeDepth += found[1] === "/" ? -1 : 1;
    return found;
  });
}
