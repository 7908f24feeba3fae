// Progress bars redraw themselves with carriage returns, and nested ones move the cursor up.

const UP = "\x1b[A";
const ERASE = "\x1b[K";
// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's codes are made of them.
const MOVES = /(\n|\x1b\[\d{0,3}A)/;

/** It keeps its return, which has yet to erase whatever an earlier message left on the line. */
function lastDrawing(line: string): string {
  let end = line.length;
  while (line[end - 1] === "\r") end--;
  const drawing = line.slice(Math.max(line.lastIndexOf("\r", end - 1), 0), end + 1);
  return /^\r +\r$/.test(drawing) ? `\r${ERASE}\r` : drawing;
}

/**
 * The lines of the shortest text that draws the same. The cursor may start below the first of them,
 * on a line that an earlier message began, and may end above the last.
 */
export function redrawnLines(text: string): string[] {
  if (!text.includes("\x1b[")) return text.split("\n").map(lastDrawing);
  const lines = [""];
  let [row, start] = [0, 0];
  for (const [index, piece] of text.split(MOVES).entries()) {
    if (index % 2 === 0) {
      lines[row] += piece;
    } else if (piece === "\n") {
      row++;
      lines[row] = lines[row] ? `${lines[row]}\r` : "";
    } else {
      if (lines[row]) lines[row] += "\r";
      for (row -= Number(piece.slice(2, -1) || 1); row < 0; row++) {
        lines.unshift("");
        start++;
      }
    }
  }
  const drawn = lines.map(lastDrawing);
  drawn[0] = UP.repeat(start) + drawn[0];
  drawn[drawn.length - 1] += UP.repeat(drawn.length - 1 - row);
  return drawn;
}
