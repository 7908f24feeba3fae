import { type Cell, newCell } from "../model/cell.js";

/** The lines at which VS Code, Spyder and Jupytext start a cell, and those of Jupyter's export. */
const MARK = /^(?=# ?%%(?:\s|$)|# In\[[\d ]*\]:)/m;
const BARE_MARK = /^(?:# ?%%[ \t]*(?:\[markdown\].*)?|# In\[[\d ]*\]:)(?:\n|$)/;

export const hasCellMarks = (text: string): boolean => MARK.test(text);

/** A Python file as cells: one, unless it has such marks. */
export function readScript(text: string): Cell[] {
  return text
    .replace(/\r\n?/g, "\n")
    .split(MARK)
    .map((part) => {
      const source = part.replace(BARE_MARK, "").replace(/^\n+/, "").trimEnd();
      return /^# ?%% *\[markdown\]/.test(part)
        ? newCell("markdown", source.replace(/^# ?/gm, ""))
        : newCell("python", source);
    })
    .filter(({ source }) => source !== "");
}
