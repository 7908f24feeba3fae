// Brings a folder up to date, changing only the files that an earlier run left as they are now.
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, relative } from "node:path";
import {
  type Files,
  hashOf,
  inTheWay,
  look,
  type Manifest,
  writeManifest,
} from "./site-manifest.js";
import { NOTEBOOKS } from "./site-notebooks.js";

const holds = (path: string, contents: Buffer) =>
  look(path)?.isFile() && readFileSync(path).equals(contents);

/** Where the files are that may be replaced or removed. */
function ownFiles(folder: string, files: Files, earlier: Manifest): Set<string> {
  // Whatever a manifest claims, no run has written beside these.
  const roots = new Set([NOTEBOOKS, ...files.keys()].map((path) => path.split("/")[0]));
  const own = [...earlier].filter(
    ([path, hash]) =>
      roots.has(path.split("/")[0]) && hash === hashOf(readFileSync(join(folder, path))),
  );
  return new Set(own.map(([path]) => join(folder, path)));
}

/** Whether nothing is left at this path once our own files are removed. */
function isAllOurs(path: string, own: Set<string>): boolean {
  const names = look(path)?.isDirectory() ? readdirSync(path) : [];
  return own.has(path) || (names.length > 0 && names.every((n) => isAllOurs(join(path, n), own)));
}

/** The path of whatever a new file would overwrite or run into. */
function obstacle(path: string, own: Set<string>): string | undefined {
  let present = path;
  while (!look(present)) present = dirname(present);
  const isParent = present !== path && existsSync(present) && statSync(present).isDirectory();
  return isParent || isAllOurs(present, own) ? undefined : present;
}

function removeWithEmptyFolders(folder: string, file: string): void {
  rmSync(file);
  let parent = dirname(file);
  while (relative(folder, parent) !== "" && readdirSync(parent).length === 0) {
    rmdirSync(parent);
    parent = dirname(parent);
  }
}

export function updateFolder(folder: string, files: Files, earlier: Manifest): void {
  const own = ownFiles(folder, files, earlier);
  const outdated = new Set(own);
  const changed: string[] = [];
  for (const [path, contents] of files) {
    const file = join(folder, path);
    if (holds(file, contents)) outdated.delete(file);
    else changed.push(file);
  }
  const obstacles = new Set(changed.flatMap((file) => obstacle(file, outdated) ?? []));
  if (obstacles.size > 0) throw inTheWay(obstacles);

  // Remove, record, then write: a run that stops between files leaves none of its own unrecorded.
  for (const file of outdated) removeWithEmptyFolders(folder, file);
  const manifest: Manifest = new Map();
  for (const [path, contents] of files) {
    const file = join(folder, path);
    // Sampan's own files can be written again. A notebook that was here first may be the original.
    const isUsers = path.startsWith(NOTEBOOKS) && existsSync(file) && !own.has(file);
    manifest.set(path, isUsers ? null : hashOf(contents));
  }
  mkdirSync(folder, { recursive: true });
  writeManifest(folder, manifest);
  for (const [path, contents] of files) {
    const file = join(folder, path);
    if (existsSync(file)) continue;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, contents);
  }
}
