import { existsSync } from "node:fs";
import { readdir, readFile, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { BUNDLED, canonical, withDependencies } from "../../python/host/lock.js";
import { obtain, Unreachable, WheelError, writeWhole } from "../../python/host/wheels.js";
import { Failure } from "../failure.js";
import { once } from "../once.js";
import { root } from "../paths.js";
import { say } from "../progress.js";
import { withBytecode } from "../wheels/bytecode.js";
import { compileWheel } from "../wheels/compile.js";
import { recipes } from "../wheels/recipes.js";

const folder = join(root, "dist/wheels");

/** dist/wheels: the bundled packages, downloaded or else compiled. */
export const wheels = once(async () => {
  const paths = await gather().catch((error) => {
    throw error instanceof WheelError
      ? new Failure(`A package is missing: ${error.message}.`)
      : error;
  });
  const finished = await withBytecode(paths);
  const files = paths.map((path) => basename(path));
  for (const file of files) await publish(join(finished, file));
  for (const file of await readdir(folder)) {
    if (file.endsWith(".whl") && !files.includes(file)) await rm(join(folder, file));
  }
});

async function gather() {
  const packages = withDependencies(BUNDLED);
  const downloads = await Promise.all(packages.map(download));
  const missing = packages
    .filter((_, index) => !downloads[index])
    .map(({ name }) => canonical(name));
  const paths = downloads.filter((path) => path !== undefined);
  for (const name of Object.keys(recipes).filter((name) => missing.includes(name))) {
    const path = await compileWheel(name);
    // A notebook that is open can use it while the others compile.
    if (!existsSync(join(folder, basename(path)))) await publish(path);
    paths.push(path);
  }
  return paths;
}

/**
 * @param {import("../../python/host/lock.js").Package} wheel
 * @returns {Promise<string | undefined>} its path, unless it has to be compiled or left out
 */
function download(wheel) {
  // IPython names sqlite3, and works without it.
  const hasOtherWay = canonical(wheel.name) in recipes || wheel.package_type === "cpython_module";
  return obtain(wheel).catch((error) => {
    if (!(error instanceof Unreachable && hasOtherWay)) throw error;
    if (wheel.name === "numpy") say(`Using packages compiled here: ${error.message}`);
    return undefined;
  });
}

/** @param {string} path */
async function publish(path) {
  await writeWhole(join(folder, basename(path)), await readFile(path));
}
