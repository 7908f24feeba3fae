import { readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { BUNDLED, canonical, lock, withDependencies } from "../../python/host/lock.js";
import { obtain, Unreachable, WheelError, writeWhole } from "../../python/host/wheels.js";
import { Failure } from "../failure.js";
import { once } from "../once.js";
import { root } from "../paths.js";
import { say } from "../progress.js";
import { compileWheel } from "../wheels/compile.js";
import { recipes } from "../wheels/recipes.js";

/** @import { Package } from "../../python/host/lock.js" */

const folder = join(root, "dist/wheels");

/** dist/wheels: the bundled packages, downloaded or else compiled. Each appears once it is ready. */
export const wheels = once(async () => {
  const packages = withDependencies(BUNDLED);
  try {
    const missing = (await Promise.all(packages.map(download))).flat();
    for (const name of Object.keys(recipes).filter((name) => missing.includes(name))) {
      await publish(lock.packages[name], await compileWheel(name));
    }
  } catch (error) {
    throw error instanceof WheelError
      ? new Failure(`A package is missing: ${error.message}.`)
      : error;
  }
  for (const file of await readdir(folder)) {
    if (!packages.some(({ file_name }) => file_name === file)) await rm(join(folder, file));
  }
});

/**
 * @param {Package} wheel
 * @returns {Promise<string[]>} its name, if it has to be compiled
 */
async function download(wheel) {
  const name = canonical(wheel.name);
  try {
    await publish(wheel, await obtain(wheel));
  } catch (error) {
    if (!(error instanceof Unreachable)) throw error;
    if (name === "numpy") say(`Using packages compiled here: ${error.message}`);
    if (name in recipes) return [name];
    // IPython names sqlite3, and works without it.
    if (wheel.package_type !== "cpython_module") throw error;
  }
  return [];
}

/**
 * @param {Package} wheel
 * @param {string} path
 */
async function publish({ file_name }, path) {
  await writeWhole(join(folder, file_name), await readFile(path));
}
