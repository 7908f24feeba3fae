// What the page reads from notebooks.json: which of a teacher's files it offers, and by what titles.
import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { readIpynb } from "./ipynb.js";
import { importsOf, modulesAmong } from "./site-imports.js";
import { type Files, inTheWay, type Manifest, nothingWritten } from "./site-manifest.js";
import { NOTEBOOKS } from "./site-notebooks.js";

export const LISTING = "notebooks.json";

interface Listing {
  /** Of the notebooks that name none themselves. */
  dialect: 2 | 3;
  notebooks: { path: string; title: string }[];
  /** What a notebook's code may read or import. */
  files: { path: string; size: number }[];
}

const IPYNB = /\.ipynb$/i;

/** The paths at which the code of the file at `path` looks for the modules that it imports. */
function importedBy(path: string, code: string): string[] {
  return importsOf(code)
    .map((name) => `${name.replaceAll(".", "/")}.py`)
    .flatMap((module) => [posix.join(posix.dirname(path), module), module])
    .filter((module) => module !== path);
}

/** A package's modules, and those with private names, are there only to be imported. */
function isScript(path: string, files: Files): boolean {
  const { dir, name, ext } = posix.parse(path);
  const inPackage = dir !== "" && files.has(`${NOTEBOOKS}${dir}/__init__.py`);
  return ext.toLowerCase() === ".py" && !name.startsWith("_") && !inPackage;
}

function decode(contents: Buffer): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(contents);
  } catch {
    throw new Error("it is not saved as UTF-8");
  }
}

/** Throws, naming them all, if some of the notebooks are broken. */
function readNotebooks(files: Files): { path: string; title: string; code: string }[] {
  const notebooks = [];
  const problems: string[] = [];
  for (const [name, contents] of files) {
    const path = name.slice(NOTEBOOKS.length);
    try {
      if (IPYNB.test(path)) {
        const { title = path, code } = readIpynb(decode(contents));
        notebooks.push({ path, title, code });
      } else if (isScript(path, files)) {
        notebooks.push({ path, title: path, code: decode(contents) });
      }
    } catch (error) {
      problems.push(`${path}: ${(error as Error).message}`);
    }
  }
  if (problems.length > 0) throw nothingWritten("Mend or remove these notebooks", problems);
  return notebooks;
}

/** The top-level names of all that the course's notebooks and modules import from outside it. */
export function importedModules(files: Files): Set<string> {
  const python = [...files]
    .filter(([name]) => /\.py$/i.test(name))
    .map(([name, code]) => ({ path: name.slice(NOTEBOOKS.length), code: String(code) }));
  const own = modulesAmong(python.map(({ path }) => path));
  const outside = [...readNotebooks(files), ...python].flatMap(({ path, code }) =>
    importsOf(code).filter(
      (name) => !own.some((module) => module.name === name && module.path !== path),
    ),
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

export function listNotebooks(files: Files, dialect: 2 | 3): Listing {
  const all = readNotebooks(files);
  // A module of helpers is no lesson, and would be the front page if its name came first.
  const modules = new Set(all.flatMap(({ path, code }) => importedBy(path, code)));
  const offered = all.filter(({ path }) => !modules.has(path));
  const isShared = (title: string) => offered.filter((other) => other.title === title).length > 1;
  return {
    dialect,
    notebooks: offered.map(({ path, title }) => ({
      path,
      title: isShared(title) ? `${title} (${path})` : title,
    })),
    files: Array.from(files, ([name, { length }]) => ({
      path: name.slice(NOTEBOOKS.length),
      size: length,
    })),
  };
}
