import { join } from "node:path";
import { cached } from "../cache.js";
import { missing, report } from "../failure.js";
import { once } from "../once.js";
import { capture, run, which } from "../programs.js";
import { say } from "../progress.js";
import { condaPrefix, findConda } from "./conda.js";
import { install } from "./debian.js";

const probe = `
import os, sys, sysconfig, ensurepip, venv
assert sys.version_info >= (3, 10)
header = os.path.join(sysconfig.get_path("include"), "Python.h")
print(getattr(sys, "_base_executable", sys.executable), sys.version, os.path.exists(header), sep="\\n")
`;

/** Debian's Python comes without its venv module and its headers. */
const debian = ["python3", "python3-venv", "python3-dev"];

/** The interpreter itself, since a version manager's shim would slow down every call of emcc. */
export const python = once(async () => {
  const own = await inspect(which("python3"));
  // Only the CPython package needs the headers, so one without them is better than none.
  const found = own?.hasHeaders ? own : ((await inspect(await installPython())) ?? own);
  if (!found) {
    throw missing("Python 3.10 or later with its venv module", {
      debian: debian.join(" "),
      mac: "brew install python",
    });
  }
  return { path: found.path, version: found.version };
});

/** @param {string | undefined} program */
async function inspect(program) {
  const answer = program && (await capture([program, "-c", probe]).catch(() => undefined));
  if (!answer) return undefined;
  const [path, version, headers] = answer.split("\n");
  return { path, version, hasHeaders: headers === "True" };
}

async function installPython() {
  try {
    if (findConda()) return join(await condaPrefix("python", ["python=3.12"]), "bin/python3");
    if (process.getuid?.() !== 0) return undefined;
    say(`Installing ${debian.join(", ")}`);
    await install(debian);
    return which("python3");
  } catch (error) {
    report(error);
    return undefined;
  }
}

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
