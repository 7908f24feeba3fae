// The data sets and weights that Paddle and torchvision publish, and the copies of them on this
// machine. The places are those in which python/sampan/utils/_datasets.py and torch/hub.py look.
import { createHash } from "node:crypto";
import { createReadStream, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import { gunzipSync } from "node:zlib";
import { cacheDirectory } from "../../python/host/settings.js";

export interface Published {
  /** That of its data set or network. */
  name: string;
  folder: string;
  /** A dash where the file's name ends in the start of its SHA-256 hash instead. */
  md5: string;
  url: string;
  firstLabels?: string;
}

// This file runs from dist/cli/src.
const TABLE = new URL("../../../python/sampan/utils/published.txt", import.meta.url);
const WEIGHTS = "weights";
/** Where in the cache a folder is, unless it is that of a data set. */
const CACHE_PARENTS: Record<string, string> = { [WEIGHTS]: "", checkpoints: "hub" };
const IDX_LABELS_START = 8;

export const PUBLISHED: Published[] = readFileSync(TABLE, "utf8")
  .split("\n")
  .filter((line) => /^\w/.test(line))
  .map((line) => line.trim().split(/ +/))
  .map(([name, folder, md5, url, firstLabels]) => ({ name, folder, md5, url, firstLabels }));

/** One of Paddle's addresses ends in "folder%2Ffile". */
export const fileName = ({ url }: Published) => basename(decodeURIComponent(url));

export const DATASETS = "datasets/";
export const pathInSite = (file: Published) => `${DATASETS}${file.folder}/${fileName(file)}`;

export function pathInCache({ folder, url }: Published): string {
  return resolve(cacheDirectory(), CACHE_PARENTS[folder] ?? "dataset", folder, basename(url));
}

/** Takes a file's contents in pieces, and then says what is wrong with their hash, if anything. */
export function hashCheck({ md5, url }: Published) {
  const inName = md5 === "-" ? /-([0-9a-f]+)\.\w+$/.exec(url)?.[1] : undefined;
  const [algorithm, wanted] = inName ? ["SHA-256", inName] : ["MD5", md5];
  const digest = createHash(algorithm.replace("-", ""));
  return {
    update: (piece: Uint8Array) => digest.update(piece),
    problem(): string | undefined {
      const got = digest.digest("hex");
      if (got.startsWith(wanted)) return undefined;
      return `its ${algorithm} hash should ${inName ? "start with" : "be"} ${wanted}, got ${got}`;
    },
  };
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

async function isIntact(path: string, file: Published): Promise<boolean> {
  if (!isFile(path)) return false;
  const check = hashCheck(file);
  for await (const piece of createReadStream(path)) check.update(piece);
  return !check.problem();
}

/** An IDX file may be unzipped, and some unzippers turn `-idx` into `.idx`. */
function idxFile(folder: string, name: string): string | undefined {
  const plain = basename(name, ".gz");
  return [name, plain, plain.replace("-idx", ".idx")].map((n) => join(folder, n)).find(isFile);
}

function firstLabels(path: string): string {
  const bytes = readFileSync(path);
  try {
    const plain = bytes[0] === 0 ? bytes : gunzipSync(bytes);
    return plain.subarray(IDX_LABELS_START, IDX_LABELS_START + 10).join("");
  } catch {
    throw new Error(`${path} is truncated or damaged`);
  }
}

/** The published sets are known by their labels, and any other files by their folder. */
function ownIdxFile(folder: string, file: Published): string | undefined {
  const [part] = fileName(file).split("-");
  const labels = idxFile(folder, `${part}-labels-idx1-ubyte.gz`);
  if (!labels || !idxFile(folder, `${part}-images-idx3-ubyte.gz`)) return undefined;
  const first = firstLabels(labels);
  const owner =
    PUBLISHED.find((known) => known.firstLabels === first)?.name ??
    (basename(folder) === "fashion-mnist" ? "fashion-mnist" : "mnist");
  return owner === file.name ? idxFile(folder, fileName(file)) : undefined;
}

/** The file in SAMPAN_DATA, whose hash is the user's affair, or else the cache's, if it is whole. */
export async function localCopy(file: Published): Promise<string | undefined> {
  const root = process.env.SAMPAN_DATA?.replace(/^~(?=$|\/)/, homedir());
  for (const folder of root ? [resolve(root, file.folder), resolve(root)] : []) {
    const path = file.url.endsWith("-ubyte.gz")
      ? ownIdxFile(folder, file)
      : [fileName(file), basename(file.url)].map((name) => join(folder, name)).find(isFile);
    // A user's own checkpoint may have the name of the published one.
    const needsProof = file.folder === WEIGHTS && basename(folder) !== WEIGHTS;
    if (path && (!needsProof || (await isIntact(path, file)))) return path;
  }
  return (await isIntact(pathInCache(file), file)) ? pathInCache(file) : undefined;
}
