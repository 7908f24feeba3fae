import { blocksOf } from "./blocks.js";

/** `# Title`, or a title with a line of = or - under it. */
const HEADING = /^ {0,3}(?:#{1,6}[ \t]+(\S.*?)(?:[ \t]#+)?|([^\s#].*)\n {0,3}(?:=+|-+))[ \t]*$/m;
/** Tags, bold, code, the name of a role, and all of a link but its text. */
const MARKUP = /<\/?[a-z][^>]*>|\*\*|(?:\{[\w:-]+\})?`|!?\[([^\]]*)\]\([^)]*\)/gi;

export const plainText = (markdown: string) => markdown.replace(MARKUP, "$1").trim();

/** The first heading, as plain text. */
export function titleOf(markdown: string): string | undefined {
  const prose = blocksOf(markdown).filter((block) => typeof block === "string");
  const heading = HEADING.exec(prose.join("\n\n"));
  return heading ? plainText(heading[1] ?? heading[2]) : undefined;
}
