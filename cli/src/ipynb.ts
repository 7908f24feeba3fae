// The little that the site needs to know of a Jupyter notebook.

interface Cell {
  cell_type: string;
  source?: string | string[];
}

const FENCED = /^ {0,3}(`{3,}|~{3,}).*?^ {0,3}\1/gms;
/** `# Title`, or a title with a line of = or - under it. */
const HEADING = /^ {0,3}(?:#{1,6}[ \t]+(\S.*?)(?:[ \t]#+)?|([^\s#].*)\r?\n {0,3}(?:=+|-+))[ \t]*$/m;
/** Tags, bold, code, and all of a link but its text. */
const MARKUP = /<\/?[a-z][^>]*>|\*\*|`|\[([^\]]*)\]\([^)]*\)/gi;
const CELL_TYPES: unknown[] = ["code", "markdown", "raw"];

function isCell(cell: Partial<Cell> | null): cell is Cell {
  const isText = [cell?.source ?? []].flat().every((line) => typeof line === "string");
  return CELL_TYPES.includes(cell?.cell_type) && isText;
}

function parse(text: string): { cells?: unknown; nbformat?: unknown } {
  try {
    return Object(JSON.parse(text));
  } catch (error) {
    throw new Error(`it is not JSON (${(error as Error).message.replace(/\s+/g, " ")})`);
  }
}

function titleOf(markdown: string): string | undefined {
  const heading = HEADING.exec(markdown.replace(FENCED, ""));
  return heading ? (heading[1] ?? heading[2]).replace(MARKUP, "$1").trim() : undefined;
}

/** The first Markdown heading as plain text, and all the code. Throws if the notebook is broken. */
export function readIpynb(text: string): { title?: string; code: string } {
  const { cells, nbformat = 4 } = parse(text);
  if (Number(nbformat) !== 4 || !Array.isArray(cells) || !cells.every(isCell)) {
    throw new Error("it is not a notebook in Jupyter's format 4");
  }
  const sources = (type: string) =>
    cells.filter((cell) => cell.cell_type === type).map(({ source }) => [source].flat().join(""));
  return {
    title: sources("markdown").map(titleOf).find(Boolean),
    code: sources("code").join("\n"),
  };
}
