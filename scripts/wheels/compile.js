import { mkdir, rm } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { lock } from "../../python/host/lock.js";
import { runInBackground } from "../background.js";
import { cached } from "../cache.js";
import { crossTools, runScript, setuptoolsEnvironment, target, writeCrossFile } from "./cross.js";
import { compileLibrary } from "./libraries.js";
import { libraries, recipes } from "./recipes.js";

/**
 * A package for Pyodide, compiled from its source distribution.
 * @param {string} name a row of `recipes`
 * @returns {Promise<string>} the wheel's path, whose file has the name of Pyodide's own
 */
export async function compileWheel(name) {
  const { version, file_name } = lock.packages[name];
  const recipe = recipes[name];
  const inputs = [target, version, recipe, recipe.libraries?.map((each) => libraries[each])];
  const folder = await cached(`${name}-wasm`, inputs, async (folder) => {
    const { bin, env } = await crossTools();
    if (recipe.numpy) await runScript(bin, "headers.py", await compileWheel("numpy"));
    const work = join(folder, "work");
    await mkdir(work);
    const prefixes = await Promise.all((recipe.libraries ?? []).map(compileLibrary));
    const settings = [...(await mesonSettings(recipe, work)), ...(recipe.settings ?? [])];
    const command = [
      ...[join(bin, "python"), "-m", "pip", "wheel", `${name}==${version}`, "--verbose"],
      ...[`--no-binary=${name}`, "--no-deps", "--no-build-isolation", "--no-cache-dir"],
      ...[`--wheel-dir=${folder}`, ...settings.map((each) => `--config-settings=${each}`)],
    ];
    await runInBackground(name, command, join(folder, "build.log"), {
      ...env,
      ...(recipe.meson ? {} : await setuptoolsEnvironment(prefixes)),
      TMPDIR: work,
      _PYTHON_HOST_PLATFORM: target.platform,
    });
    await runScript(bin, "trim.py", join(folder, file_name), JSON.stringify(recipe.drop ?? {}));
    await rm(work, { recursive: true });
  });
  return join(folder, file_name);
}

/**
 * @param {import("./recipes.js").Recipe} recipe
 * @param {string} work
 */
async function mesonSettings({ meson }, work) {
  if (!meson) return [];
  const machine = join(work, "emscripten.ini");
  await writeCrossFile(machine);
  const options = [`--cross-file=${machine}`, "-Doptimization=1", ...meson];
  return [
    `build-dir=${join(work, "build")}`,
    `compile-args=-j${availableParallelism()}`,
    ...options.map((option) => `setup-args=${option}`),
  ];
}
