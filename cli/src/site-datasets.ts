// Data sets and pretrained weights, as files of the site.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DATASETS, localCopy, PUBLISHED, type Published, pathInSite } from "./published.js";
import { download } from "./published-download.js";
import type { Files, Manifest } from "./site-manifest.js";
import { UsageError } from "./usage.js";

/** `FashionMNIST`, as in Python, is `fashion-mnist`. */
const simplified = (name: string) => name.toLowerCase().replace(/[-_\s]/g, "");

function filesOf(name: string): Published[] {
  const files = PUBLISHED.filter((file) => simplified(file.name) === simplified(name));
  if (files.length > 0) return files;
  const known = [...new Set(PUBLISHED.map((file) => file.name))].join(", ");
  throw new UsageError(`--datasets does not know "${name}". It knows ${known}.`);
}

async function downloadAloud(file: Published): Promise<string> {
  console.error(`Downloading ${file.url}`);
  const show = (text: string) => process.stderr.isTTY && process.stderr.write(`\x1b[K${text}\r`);
  const megabytes = (bytes: number) => (bytes / 1e6).toFixed(1);
  return download(file, (arrived, size) =>
    show(`${megabytes(arrived)}${size ? ` of ${megabytes(size)}` : ""} MB`),
  ).finally(() => show(""));
}

/** Those that are named, between commas, and those that earlier runs have put in the `site`. */
export async function datasetFiles(
  names: string | undefined,
  site: string,
  earlier: Manifest,
): Promise<Files> {
  const kept = [...earlier.keys()].filter((path) => path.startsWith(DATASETS));
  const sources = new Map(kept.map((path) => [path, join(site, path)]));
  try {
    for (const file of names?.split(",").flatMap(filesOf) ?? []) {
      const path = pathInSite(file);
      const source = (await localCopy(file)) ?? sources.get(path) ?? (await downloadAloud(file));
      sources.set(path, source);
    }
  } catch (error) {
    throw new UsageError(`nothing was written. ${(error as Error).message}`);
  }
  return new Map(Array.from(sources, ([path, source]) => [path, readFileSync(source)]));
}
