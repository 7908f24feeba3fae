import { join } from "node:path";
import { cached } from "../cache.js";
import { missing } from "../failure.js";
import { once } from "../once.js";
import { capture, run, which } from "../programs.js";

const probe = `
import sys, ensurepip, venv
assert sys.version_info >= (3, 10)
print(getattr(sys, "_base_executable", sys.executable), sys.version, sep="\\n")
`;

/** The interpreter itself, since a version manager's shim would slow down every call of emcc. */
export const python = once(async () => {
  const found = which("python3");
  const answer = found && (await capture([found, "-c", probe]).catch(() => undefined));
  if (!answer) {
    throw missing("Python 3.10 or later with its venv module", {
      debian: "python3 python3-venv",
      mac: "brew install python",
    });
  }
  const [path, version] = answer.split("\n");
  return { path, version };
});

/**
 * A cached virtual environment.
 * @param {string} name
 * @param {string[]} requirements
 * @returns {Promise<string>} the folder of its programs
 */
export async function venv(name, requirements) {
  const base = await python();
  const folder = await cached(name, [base, requirements], async (folder) => {
    await run([base.path, "-m", "venv", folder]);
    await pip(join(folder, "bin"), ["install", "--no-compile", ...requirements]);
  });
  return join(folder, "bin");
}

/**
 * @param {string} bin
 * @param {string[]} args
 * @param {import("../programs.js").Options} [options]
 */
export async function pip(bin, args, options) {
  await run([join(bin, "python"), "-m", "pip", "--disable-pip-version-check", ...args], options);
}
