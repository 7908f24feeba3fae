import { t } from "../words/index.js";
import { type Contents, checkCellCount, checkSize, contentsOf } from "./contents.js";
import { readIpynb } from "./ipynb.js";
import type { Setting } from "./markdown/references.js";
import { readScript } from "./script.js";

export const NOTEBOOK_EXTENSION = /\.(ipynb|md|py)$/i;

function decode(bytes: ArrayBuffer): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error(t.notUtf8);
  }
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Error(t.notJson((error as Error).message));
  }
}

/** Reads somebody's `.ipynb`, `.md` or `.py`. */
export async function readNotebookFile(
  name: string,
  file: Blob,
  setting?: Setting,
): Promise<Contents> {
  if (!NOTEBOOK_EXTENSION.test(name)) throw new Error(t.otherExtension);
  checkSize(file.size);
  const text = decode(await file.arrayBuffer());
  if (/\.py$/i.test(name)) {
    const cells = readScript(text);
    checkCellCount(cells.length);
    return contentsOf(cells);
  }
  const json = /\.md$/i.test(name)
    ? (await import("./markdown/notebook.js")).readMarkdown(text, setting)
    : parseJson(text);
  checkCellCount(Object(json).cells?.length);
  return readIpynb(json);
}
