import { join } from "node:path";
import { condaPrefix } from "./conda.js";

/** @param {number} major */
async function node(major) {
  if (Number.parseInt(process.versions.node, 10) === major) return process.execPath;
  return join(await condaPrefix(`node-${major}`, [`nodejs=${major}`]), "bin/node");
}

/** The ends of the range of versions that the npm package is tested on. */
export const oldestNode = () => node(20);
export const currentNode = () => node(26);
