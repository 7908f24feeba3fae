// What the page reads from notebooks.json: which of a teacher's files it offers, and by what titles.
import { posix } from "node:path";
import { readIpynb } from "./ipynb.js";
import { type Files, nothingWritten } from "./site-manifest.js";
import { NOTEBOOKS } from "./site-notebooks.js";

interface Listing {
  notebooks: { path: string; title: string }[];
  /** What a notebook's code may read or import. */
  files: { path: string }[];
}

const IPYNB = /\.ipynb$/i;
const IMPORT = /^[ \t]*(?:from[ \t]+(\S+)|import[ \t]+([^#;\r\n]+))/gm;

/** The paths at which the code of the file at `path` looks for the modules that it imports. */
function importedBy(path: string, code: string): string[] {
  return Array.from(code.matchAll(IMPORT), ([, from, list]) => (from ?? list).split(","))
    .flat()
    .map((clause) => clause.trim().split(/\s/)[0].replaceAll(".", "/"))
    .map((module) => posix.join(posix.dirname(path), `${module}.py`))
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

export function listNotebooks(files: Files): Listing {
  const all = readNotebooks(files);
  // A module of helpers is no lesson, and would be the front page if its name came first.
  const modules = new Set(all.flatMap(({ path, code }) => importedBy(path, code)));
  const offered = all.filter(({ path }) => !modules.has(path));
  const isShared = (title: string) => offered.filter((other) => other.title === title).length > 1;
  const paths = Array.from(files.keys(), (name) => name.slice(NOTEBOOKS.length));
  return {
    notebooks: offered.map(({ path, title }) => ({
      path,
      title: isShared(title) ? `${title} (${path})` : title,
    })),
    files: paths.filter((path) => !IPYNB.test(path)).map((path) => ({ path })),
  };
}
