// Reads the files of a course that could be its pages, as the page will.
import { isUtf8 } from "node:buffer";
import { posix } from "node:path";
import { titleOf } from "../../web/src/formats/markdown/headings.js";
import { readMarkdown } from "../../web/src/formats/markdown/notebook.js";
import type { Label } from "../../web/src/formats/markdown/references.js";
import { type TocItem, tocsIn } from "../../web/src/formats/markdown/toc.js";
import { isFormat4, parseNbformat } from "../../web/src/formats/nbformat.js";
import { type Files, nothingWritten } from "./site-manifest.js";

export interface Page {
  path: string;
  /** Its first heading, or else its path. */
  title: string;
  code: string;
  prose: string;
  toc: TocItem[];
  labels: Label[];
  /** Markdown that does not call itself a notebook may be a draft, or about the repository. */
  isListed: "always" | "unless a toc omits it" | "if a toc names it";
}

type Cells = { cell_type: string; source: string }[];

/** Markdown that is about the repository or its data, and no part of the course. */
const HOUSEKEEPING =
  /(^|\/)((licen[cs]e|changelog|contributing|code_of_conduct|security)|(data(sets?)?|img|images|assets|_\w+)\/.*)\.md$/i;

function decode(contents: Buffer): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(contents);
  } catch {
    throw new Error("it is not saved as UTF-8");
  }
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Error(`it is not JSON (${(error as Error).message.replace(/\s+/g, " ")})`);
  }
}

function pageOf(path: string, cells: Cells): Page {
  const sources = (type: string) =>
    cells.filter(({ cell_type }) => cell_type === type).map(({ source }) => source);
  const prose = sources("markdown");
  return {
    path,
    title: prose.map(titleOf).find(Boolean) ?? path,
    code: sources("code").join("\n"),
    prose: prose.join("\n\n"),
    toc: prose.flatMap(tocsIn),
    labels: [],
    isListed: "always",
  };
}

function readIpynb(path: string, text: string): Page {
  const json = parseJson(text);
  const parsed = parseNbformat(json);
  if (!isFormat4(json) || !parsed.success) {
    throw new Error("it is not a notebook in Jupyter's format 4");
  }
  return pageOf(path, parsed.output.cells);
}

function readMarkdownPage(path: string, text: string): Page {
  const { cells, metadata, labels } = readMarkdown(text);
  const page = { ...pageOf(path, cells), toc: tocsIn(text.replace(/\r\n?/g, "\n")), labels };
  if (metadata.kernelspec || metadata.jupytext) return page;
  const isAside = !page.code && HOUSEKEEPING.test(path);
  return { ...page, isListed: isAside ? "if a toc names it" : "unless a toc omits it" };
}

/** A package's modules, and those with private names, are there only to be imported. */
function isScript(path: string, files: Files): boolean {
  const { dir, name, ext } = posix.parse(path);
  const inPackage = dir !== "" && files.has(`${dir}/__init__.py`);
  return ext.toLowerCase() === ".py" && !name.startsWith("_") && !inPackage;
}

/** `files` are by their paths in the course. Throws, naming them all, if some notebooks are broken. */
export function readPages(files: Files): Page[] {
  const pages: Page[] = [];
  const problems: string[] = [];
  for (const [path, contents] of files) {
    try {
      if (/\.ipynb$/i.test(path)) {
        pages.push(readIpynb(path, decode(contents)));
      } else if (isScript(path, files)) {
        pages.push(pageOf(path, [{ cell_type: "code", source: decode(contents) }]));
      } else if (/\.md$/i.test(path) && isUtf8(contents)) {
        pages.push(readMarkdownPage(path, decode(contents)));
      }
    } catch (error) {
      problems.push(`${path}: ${(error as Error).message}`);
    }
  }
  if (problems.length > 0) throw nothingWritten("Mend or remove these notebooks", problems);
  return pages;
}
