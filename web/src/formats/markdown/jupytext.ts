// Jupytext's Markdown, which is also how any plain Markdown file is read.
import { BREAK, blocksOf, codeCell, type Piece, type TextCell } from "./blocks.js";

const PYTHON = /^\{?(?:python3?|ipython3?)\b(?!.*(?:\.noeval|active="(?![^"]*ipynb)))/;
const MARKER = /^<!--[ \t]*#(end)?(region|markdown|md|raw)\b.*-->[ \t]*$/;

export function readJupytext(text: string): Piece[] {
  const pieces: Piece[] = [];
  /** The cell whose bounds are marked, and in which fences are text. */
  let region: TextCell | undefined;
  const add = (prose: string) => {
    if (region) region.source += `\n${prose}`;
    else pieces.push(prose);
  };
  for (const block of blocksOf(text)) {
    if (typeof block !== "string") {
      const isCell = !region && block.text.startsWith("`") && PYTHON.test(block.info);
      if (isCell) pieces.push(codeCell(block.body, /tags=(\[.*?\])/.exec(block.info)?.[1]));
      else add(block.text);
      continue;
    }
    block.split("\n").forEach((line, index, lines) => {
      const [marker, end, kind] = MARKER.exec(line) ?? [];
      if (marker) {
        region = end ? undefined : { cell_type: kind === "raw" ? kind : "markdown", source: "" };
        pieces.push(region ?? BREAK);
      } else if (!region && line === "" && lines[index - 1] === "") {
        pieces.push(BREAK);
      } else {
        add(line);
      }
    });
  }
  return pieces;
}
