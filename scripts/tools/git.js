import { missing } from "../failure.js";
import { run, which } from "../programs.js";

/**
 * @param {string} repository such as `github.com/owner/name`
 * @param {string} tag
 * @param {string} folder
 */
export async function clone(repository, tag, folder) {
  if (!which("git")) throw missing("Git", { debian: "git", mac: "xcode-select --install" });
  const url = `https://${repository}.git`;
  const options = ["--depth=1", `--branch=${tag}`, "--config=advice.detachedHead=false"];
  await run(["git", "clone", ...options, url, folder]);
}
