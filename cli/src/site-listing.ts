// What the page reads from notebooks.json: which of a teacher's files it offers, and by what titles.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Entry, Listing } from "../../web/src/formats/listing.js";
import { folderOf } from "../../web/src/formats/paths.js";
import { contentsOf } from "./site-contents.js";
import { importsOf, modulesAmong } from "./site-imports.js";
import { type Files, inTheWay, type Manifest } from "./site-manifest.js";
import { NOTEBOOKS } from "./site-notebooks.js";
import { type Page, readPages } from "./site-pages.js";

export const LISTING = "notebooks.json";

const inCourse = (files: Files): Files =>
  new Map(Array.from(files, ([name, contents]) => [name.slice(NOTEBOOKS.length), contents]));

/** The paths at which a page's code looks for the modules that it imports. */
function importedBy({ path, code }: Page): string[] {
  return importsOf(code)
    .map((name) => `${name.replaceAll(".", "/")}.py`)
    .flatMap((module) => [folderOf(path) + module, module])
    .filter((module) => module !== path);
}

const flattened = (entries: Entry[]): Entry[] =>
  entries.flatMap((entry) => [entry, ...flattened(entry.children ?? [])]);

/** The course's chapters, and their pages in the order of reading. */
function readCourse(files: Files): { contents: Entry[]; pages: Page[] } {
  const all = readPages(files);
  // A module of helpers is no lesson, and would be the front page if its name came first.
  const modules = new Set(all.flatMap(importedBy));
  const offered = all.filter(({ path }) => !modules.has(path));
  const contents = contentsOf(offered, files);
  const byPath = new Map(offered.map((page) => [page.path, page]));
  return {
    contents,
    pages: flattened(contents).flatMap(({ path = "" }) => byPath.get(path) ?? []),
  };
}

/** Adds its path to each title that another has too. */
function toldApart<Titled extends Entry>(list: Titled[]): Titled[] {
  return list.map((one) => {
    const isShared = one.path && list.some((other) => other !== one && other.title === one.title);
    const title = isShared ? `${one.title} (${one.path})` : one.title;
    return { ...one, title, children: one.children && toldApart(one.children) };
  });
}

export function listNotebooks(taught: Files, dialect: 2 | 3): Listing {
  const files = inCourse(taught);
  const { contents, pages } = readCourse(files);
  return {
    dialect,
    notebooks: toldApart(pages).map(({ path, title, labels }) => ({
      path,
      title,
      ...(labels.length > 0 && { labels }),
    })),
    contents: toldApart(contents),
    files: Array.from(files, ([path, { length }]) => ({ path, size: length })),
  };
}

/** The top-level names of all that the course's notebooks and modules import from outside it. */
export function importedModules(taught: Files): Set<string> {
  const files = inCourse(taught);
  const python = [...files]
    .filter(([path]) => /\.py$/i.test(path))
    .map(([path, code]) => ({ path, code: String(code) }));
  const own = modulesAmong(python.map(({ path }) => path));
  // A lesson named `pandas.py` does not import itself, though a package may.
  const isOwn = (name: string, importer: string) =>
    own.some((x) => x.name === name && (x.path !== importer || x.path.endsWith("__init__.py")));
  const outside = [...readCourse(files).pages, ...python].flatMap(({ path, code }) =>
    importsOf(code).filter((name) => !isOwn(name, path)),
  );
  return new Set(outside.map((name) => name.split(".")[0]));
}

/** The dialect that an earlier run gave the course. */
export function keptDialect(site: string, earlier: Manifest): 2 | 3 {
  if (!earlier.has(LISTING)) return 3;
  try {
    return JSON.parse(readFileSync(join(site, LISTING), "utf8")).dialect === 2 ? 2 : 3;
  } catch {
    throw inTheWay([join(site, LISTING)]);
  }
}
