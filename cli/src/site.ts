import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { datasetFiles } from "./site-datasets.js";
import { importedModules, keptDialect, LISTING, listNotebooks } from "./site-listing.js";
import { type Files, readManifest } from "./site-manifest.js";
import { keptNotebooks, teachersNotebooks } from "./site-notebooks.js";
import { forOffline } from "./site-offline.js";
import { keptPackages, packageFiles, parsePackages } from "./site-packages.js";
import { updateFolder } from "./site-update.js";
import { parseDialect, UsageError } from "./usage.js";

// This file runs from dist/cli/src.
const SITE = fileURLToPath(new URL("../../site", import.meta.url));

function filesIn(folder: string, prefix: string): [string, Buffer][] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => statSync(join(folder, name)).isFile())
    .sort()
    .map((name) => [prefix + name.replaceAll(sep, "/"), readFileSync(join(folder, name))]);
}

function parseRequest(args: string[]) {
  const text = { type: "string" } as const;
  const options = { notebooks: text, packages: text, datasets: text, paddle: text };
  try {
    const { positionals, values } = parseArgs({ args, options, allowPositionals: true });
    const [folder, ...more] = positionals;
    if (folder && more.length === 0 && values.notebooks !== "") return { folder, ...values };
  } catch {}
  throw new UsageError("site needs one folder: sampan site DIR [--notebooks FOLDER]");
}

/** Writes the notebook's files to a folder, or changes nothing if something is in their way. */
export async function writeSite(words: string[]): Promise<void> {
  const { folder, notebooks, packages, datasets, paddle } = parseRequest(words);
  if (!existsSync(join(SITE, "index.html"))) {
    throw new UsageError("the notebook is not built yet. Run `npm run build` first.");
  }
  try {
    const earlier = readManifest(folder);
    const taught = notebooks
      ? teachersNotebooks(notebooks, folder)
      : keptNotebooks(folder, earlier);
    const kept = notebooks ? 3 : keptDialect(folder, earlier);
    const listing = listNotebooks(taught, paddle === undefined ? kept : parseDialect(paddle));
    const { length } = listing.notebooks;
    if (notebooks && length === 0) {
      throw new UsageError(
        `cannot publish ${notebooks}: it holds no notebook (.ipynb, .md or .py)`,
      );
    }
    if (paddle && length === 0) throw new UsageError("--paddle is for a site with --notebooks");
    const wanted = packages === undefined ? keptPackages(folder, earlier) : parsePackages(packages);
    const files: Files = new Map([
      ...filesIn(SITE, ""),
      ...(await packageFiles(wanted, importedModules(taught))),
      ...(await datasetFiles(datasets, folder, earlier)),
      ...taught,
      [LISTING, Buffer.from(JSON.stringify(listing))],
    ]);
    updateFolder(folder, forOffline(files), earlier);
    const yours = length > 0 ? `, with ${length} of your notebooks` : "";
    console.log(`Wrote the notebook to ${folder} (${files.size} files${yours}).`);
  } catch (error) {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    throw new UsageError(`cannot write the site: ${error.message}`);
  }
}
