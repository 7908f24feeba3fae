import { createHash } from "node:crypto";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { cached } from "../cache.js";
import { Failure } from "../failure.js";
import { capture } from "../programs.js";
import { condaPrefix, findConda } from "./conda.js";

/** @param {number} major */
async function node(major) {
  if (Number.parseInt(process.versions.node, 10) === major) return process.execPath;
  const name = `node-${major}`;
  const prefix = findConda()
    ? await condaPrefix(name, [`nodejs=${major}`])
    : await cached(name, "nodejs.org", (folder) => download(major, folder));
  return join(prefix, "bin/node");
}

/**
 * @param {number} major
 * @param {string} folder
 */
async function download(major, folder) {
  const release = `${process.env.NODEJS_ORG_MIRROR ?? "https://nodejs.org/dist"}/latest-v${major}.x`;
  const get = async (/** @type {string} */ file) => {
    const response = await fetch(`${release}/${file}`).catch(() => undefined);
    if (!response?.ok) throw new Failure(`Cannot download ${release}/${file}.`);
    return Buffer.from(await response.arrayBuffer());
  };
  const system = `${process.platform}-${process.arch}`;
  const line = new RegExp(`^(\\w+) +(\\S+-${system}\\.tar\\.gz)$`, "m");
  const [, digest, file] = String(await get("SHASUMS256.txt")).match(line) ?? [];
  if (!file) throw new Failure(`Node ${major} has no build for ${system}.`);
  const bytes = await get(file);
  if (createHash("sha256").update(bytes).digest("hex") !== digest) {
    throw new Failure(`${file} does not match its SHA-256.`);
  }
  const archive = join(folder, "node.tar.gz");
  await writeFile(archive, bytes);
  await capture(["tar", "-xzf", archive, "--strip-components=1", "-C", folder]);
  await rm(archive);
}

/** The ends of the range of versions that the npm package is tested on. */
export const oldestNode = () => node(20);
export const currentNode = () => node(26);
