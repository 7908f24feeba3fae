import { join } from "node:path";
import { cached } from "../cache.js";
import { Failure } from "../failure.js";
import { run, which } from "../programs.js";

export const findConda = () => which("micromamba", "mamba", "conda");

/** @param {string} name what is to be installed */
export function requireConda(name) {
  const conda = findConda();
  if (!conda) throw new Failure(`Installing ${name} needs micromamba, mamba or conda.`);
  return conda;
}

/**
 * @param {string} conda
 * @param {string} prefix a folder that does not exist yet
 * @param {string[]} packages
 */
export async function createEnvironment(conda, prefix, packages) {
  const channel = ["--override-channels", "--channel", "conda-forge"];
  await run([conda, "create", "--yes", "--quiet", "--prefix", prefix, ...channel, ...packages]);
}

/**
 * The prefix of these packages, which are installed once.
 * @param {string} name
 * @param {string[]} packages
 */
export async function condaPrefix(name, packages) {
  const folder = await cached(name, packages, async (folder) => {
    await createEnvironment(requireConda(name), join(folder, "prefix"), packages);
  });
  return join(folder, "prefix");
}
