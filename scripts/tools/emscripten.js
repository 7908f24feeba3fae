import { readFile, realpath, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { cached, cacheFolder } from "../cache.js";
import { once } from "../once.js";
import { capture, run, which } from "../programs.js";
import { say } from "../progress.js";
import { createEnvironment, findConda } from "./conda.js";
import { clone } from "./git.js";
import { python } from "./python.js";

/** Pyodide's own version: an extension module built with another would not load in it. */
const version = "4.0.9";

/** conda-forge pairs this Emscripten with Binaryen 117, with which it cannot link above -O1. */
const binaryen = 121;

/**
 * @typedef {object} Emscripten
 * @property {string} home the folder of emcc
 * @property {NodeJS.ProcessEnv} env what every call of it needs
 */

/** @type {() => Promise<Emscripten>} */
export const emscripten = once(async () => {
  // conda-forge has no build of this version for Linux on ARM.
  const conda = process.platform === "linux" && process.arch !== "x64" ? undefined : findConda();
  const { home, env } = (await fromPath()) ?? (await (conda ? fromConda(conda) : fromEmsdk()));
  return { home, env: { ...env, EMSDK_PYTHON: (await python()).path } };
});

async function fromPath() {
  const emcc = which("emcc");
  if (!emcc) return undefined;
  const home = dirname(await realpath(emcc));
  if (await isSuitable(home).catch(() => false)) {
    return { home, env: { EM_CACHE: cacheFolder("emscripten-libraries", home) } };
  }
  say(
    `Passing over ${emcc}: Sampan needs Emscripten ${version} with Binaryen ${binaryen} or later`,
  );
  return undefined;
}

/** @param {string} home */
async function isSuitable(home) {
  const found = await readFile(join(home, "emscripten-version.txt"), "utf8");
  if (found.match(/[\d.]+/)?.[0] !== version) return false;
  const optimizer = join(await capture([join(home, "em-config"), "BINARYEN_ROOT"]), "bin/wasm-opt");
  return Number((await capture([optimizer, "--version"])).match(/\d+/)?.[0]) >= binaryen;
}

/** @param {string} conda */
async function fromConda(conda) {
  const home = `compiler/lib/emscripten-${version}`;
  const folder = await cached("emscripten", { version, binaryen }, async (folder) => {
    await createEnvironment(conda, join(folder, "compiler"), [`emscripten=${version}`]);
    await createEnvironment(conda, join(folder, "binaryen"), [`binaryen=${binaryen}`]);
    // Saved in emcc's own settings, so that ninja also works when run by hand. The file is
    // replaced, not edited, since it may be a hard link into conda's package cache.
    const file = join(folder, home, ".emscripten");
    const settings = await readFile(file, "utf8");
    await rm(file);
    await writeFile(file, `${settings}\nBINARYEN_ROOT = ${JSON.stringify(`${folder}/binaryen`)}\n`);
  });
  return installed(join(folder, home), join(folder, home, ".emscripten"));
}

async function fromEmsdk() {
  const folder = await cached("emsdk", version, async (folder) => {
    await clone("github.com/emscripten-core/emsdk", version, folder);
    await run([join(folder, "emsdk"), "install", version]);
    await run([join(folder, "emsdk"), "activate", version]);
  });
  return installed(join(folder, "upstream/emscripten"), join(folder, ".emscripten"));
}

/**
 * Overrides what another installation may have left in the environment.
 * @param {string} home
 * @param {string} settings
 */
function installed(home, settings) {
  return { home, env: { EM_CONFIG: settings, EM_CACHE: join(home, "cache") } };
}
