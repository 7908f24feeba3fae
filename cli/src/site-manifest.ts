// The record of what `sampan site` wrote, by which a later run tells its own files from a user's.
import { createHash } from "node:crypto";
import { lstatSync, readFileSync, realpathSync, type Stats, writeFileSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "./usage.js";

/** Contents, by paths in the site that have `/` between their parts. */
export type Files = Map<string, Buffer>;
/** Hashes by path. Null for a file that is part of the site, but that the user put there. */
export type Manifest = Map<string, string | null>;

const NAME = "sampan-site.json";

export const hashOf = (contents: Buffer | string) =>
  createHash("sha256").update(contents).digest("hex");

export const nothingWritten = (remedy: string, items: Iterable<string>) =>
  new UsageError([`nothing was written. ${remedy}:`, ...items].join("\n  "));

export const inTheWay = (paths: Iterable<string>) =>
  nothingWritten("Move these away, or choose another folder", paths);

/** What is at a path, without following a link. Nothing is below a file. */
export function look(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOTDIR") return undefined;
    throw error;
  }
}

/** Whether the path leads straight down from the folder to a file, through no link. */
function isPlainFile(folder: string, path: string): boolean {
  if (path.split(/[/\\]/).some((part) => part === "" || part.startsWith("."))) return false;
  try {
    const file = join(realpathSync(folder), path);
    return lstatSync(file).isFile() && realpathSync(file) === file;
  } catch {
    return false;
  }
}

/** The entries whose files are still there. Anyone may have edited the manifest. */
export function readManifest(folder: string): Manifest {
  const path = join(folder, NAME);
  if (!look(path)) return new Map();
  try {
    if (isPlainFile(folder, NAME)) {
      const entries = Object.entries<string | null>(JSON.parse(readFileSync(path, "utf8")).sha256);
      return new Map(entries.filter(([name]) => isPlainFile(folder, name)));
    }
  } catch {}
  throw inTheWay([path]);
}

export function writeManifest(folder: string, manifest: Manifest): void {
  const text = JSON.stringify({ sha256: Object.fromEntries(manifest) }, null, 2);
  writeFileSync(join(folder, NAME), `${text}\n`);
}
