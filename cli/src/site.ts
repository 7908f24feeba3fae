import {
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { UsageError } from "./usage.js";

// This file runs from dist/cli/src.
const SITE = fileURLToPath(new URL("../../site", import.meta.url));
const WHEELS = fileURLToPath(new URL("../../wheels", import.meta.url));

interface Copy {
  from: string;
  to: string;
}

function copiesOf(source: string, target: string): Copy[] {
  if (!existsSync(source)) return [];
  return readdirSync(source, { recursive: true, encoding: "utf8" })
    .map((name) => ({ from: join(source, name), to: join(target, name) }))
    .filter(({ from }) => statSync(from).isFile());
}

/** The path of whatever this copy would overwrite or run into. */
function obstacle({ from, to }: Copy): string | undefined {
  let folder = dirname(to);
  while (!existsSync(folder)) folder = dirname(folder);
  if (!statSync(folder).isDirectory()) return folder;
  const present = lstatSync(to, { throwIfNoEntry: false });
  if (!present || (present.isFile() && readFileSync(to).equals(readFileSync(from)))) return;
  return to;
}

/** Adds the notebook's files to a folder, or changes nothing if something is in their way. */
export function writeSite(words: string[]): void {
  const [folder] = words;
  if (words.length !== 1 || !folder || folder.startsWith("-")) {
    throw new UsageError("site needs one folder: sampan site DIR");
  }
  if (!existsSync(join(SITE, "index.html"))) {
    throw new UsageError("the notebook is not built yet. Run `npm run build` first.");
  }
  const copies = [...copiesOf(SITE, folder), ...copiesOf(WHEELS, join(folder, "wheels"))];
  const obstacles = new Set(copies.flatMap((copy) => obstacle(copy) ?? []));
  if (obstacles.size > 0) {
    const list = [...obstacles].map((path) => `\n  ${path}`).join("");
    throw new UsageError(`nothing was written. Move these away, or choose another folder:${list}`);
  }
  try {
    for (const { from, to } of copies) {
      mkdirSync(dirname(to), { recursive: true });
      copyFileSync(from, to);
    }
  } catch (error) {
    throw new UsageError(`cannot write the site: ${(error as Error).message}`);
  }
  console.log(`Wrote the notebook to ${folder} (${copies.length} files).`);
}
