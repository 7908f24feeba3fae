import { run, which } from "../programs.js";

export const findConda = () => which("micromamba", "mamba", "conda");

/**
 * @param {string} conda
 * @param {string} prefix a folder that does not exist yet
 * @param {string[]} packages
 */
export async function createEnvironment(conda, prefix, packages) {
  const channel = ["--override-channels", "--channel", "conda-forge"];
  await run([conda, "create", "--yes", "--quiet", "--prefix", prefix, ...channel, ...packages]);
}
