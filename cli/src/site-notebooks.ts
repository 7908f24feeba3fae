// A teacher's notebooks and data, as files of the site.
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import type { Files, Manifest } from "./site-manifest.js";
import { UsageError } from "./usage.js";

export const NOTEBOOKS = "notebooks/";
/** The page refuses to open more. */
const MAX_BYTES = 50 * 2 ** 20;

/** What tools leave in a folder. The dot covers `.git` and `.ipynb_checkpoints`. */
const LITTER = /^(\.|~\$|(__pycache__|__MACOSX|node_modules|Thumbs\.db|desktop\.ini)$)/;

const isPrivate = (name: string) => LITTER.test(name);
const naturally = new Intl.Collator("en", { numeric: true }).compare;

/** Where a path leads, though its end may not exist yet. */
function destination(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  return join(destination(dirname(resolve(path))), basename(resolve(path)));
}

function isWithin(folder: string, path: string): boolean {
  const way = relative(destination(folder), destination(path));
  return !isAbsolute(way) && way.split(sep)[0] !== "..";
}

function isPublished(root: string, real: string): boolean {
  return isWithin(root, real) && !relative(realpathSync(root), real).split(sep).some(isPrivate);
}

/** A link counts only if it leads to something else that is published, and not round in a circle. */
function* walk(root: string, path: string, above: string[]): Generator<string> {
  const here = join(root, path);
  const real = existsSync(here) ? realpathSync(here) : undefined;
  if (!real && path.includes("\uFFFD")) {
    throw new UsageError(`cannot publish ${here}: its name is not UTF-8`);
  }
  if (!real || !isPublished(root, real) || above.includes(real)) {
    console.error(`sampan: left out ${here}: it links to nothing that may be published`);
  } else if (statSync(real).isDirectory()) {
    for (const name of readdirSync(real).filter((name) => !isPrivate(name))) {
      yield* walk(root, path ? `${path}/${name}` : name, [...above, real]);
    }
  } else if (statSync(real).isFile()) {
    yield path;
  }
}

function read(root: string, paths: string[]): Files {
  const files: Files = new Map();
  for (const path of paths.toSorted(naturally)) {
    const file = join(root, path);
    if (statSync(file).size > MAX_BYTES) {
      throw new UsageError(`cannot publish ${file}: it is larger than 50 MB`);
    }
    files.set(NOTEBOOKS + path, readFileSync(file));
  }
  return files;
}

/** The files of the folder `source`, for the site in the folder `site`. */
export function teachersNotebooks(source: string, site: string): Files {
  const refuse = (reason: string) => new UsageError(`cannot publish ${source}: ${reason}`);
  if (!existsSync(source)) throw refuse("there is no such folder");
  if (!statSync(source).isDirectory()) throw refuse("it is not a folder");
  if (isWithin(source, site)) throw refuse(`the site's folder, ${site}, is inside it`);
  const copies = join(site, NOTEBOOKS);
  if (isWithin(copies, source)) throw refuse(`the site keeps its copies in ${copies}`);
  return read(source, [...walk(source, "", [])]);
}

/** The files that an earlier run published, as they are now. */
export function keptNotebooks(site: string, earlier: Manifest): Files {
  const kept = [...earlier.keys()].filter((path) => path.startsWith(NOTEBOOKS));
  const paths = kept.map((path) => path.slice(NOTEBOOKS.length));
  return read(join(site, NOTEBOOKS), paths);
}
