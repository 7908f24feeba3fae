// A Markdown file as a notebook. This folder needs no browser, since `sampan site` reads with it too.
import { cellsOf, splitFrontMatter, type TextCell } from "./blocks.js";
import { isD2lbook, readD2lbook } from "./d2lbook.js";
import { readJupytext } from "./jupytext.js";
import { isMyst, readMyst } from "./myst.js";
import { type Label, References, type Setting } from "./references.js";
import { withoutRoles } from "./roles.js";

/** Jupyter's format 4, with the labels to which other pages may refer. */
export interface MarkdownNotebook {
  cells: TextCell[];
  metadata: Record<string, unknown>;
  labels: Label[];
}

function readerOf(matter: Record<string, unknown>, text: string) {
  if (matter.jupyter) return undefined;
  if (Object(matter.jupytext).text_representation?.format_name === "myst") return readMyst;
  if (isD2lbook(text)) return readD2lbook;
  return isMyst(text) ? readMyst : undefined;
}

export function readMarkdown(
  file: string,
  setting: Setting = { path: "", pages: [], root: "" },
): MarkdownNotebook {
  const [matter, body] = splitFrontMatter(file.replace(/\r\n?/g, "\n"));
  const lacksTitle = typeof matter.title === "string" && !/^\s*(\(\S+\)=\s*)?# /.test(body);
  const text = lacksTitle ? `# ${matter.title}\n\n${body}` : body;
  const metadata = { ...Object(matter.jupyter ?? matter) };
  const read = readerOf(matter, text);
  if (!read) return { cells: cellsOf(readJupytext(text)), metadata, labels: [] };
  const references = new References(text, setting);
  const cells = cellsOf(read(text, references));
  // Only now are all labels known, and a reference may come before its label.
  for (const cell of cells) {
    if (cell.cell_type === "markdown") cell.source = withoutRoles(cell.source, references);
  }
  return { cells, metadata, labels: references.labels };
}
