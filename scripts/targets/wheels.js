import { basename, dirname, join } from "node:path";
import { once } from "../once.js";
import { root } from "../paths.js";
import { say } from "../progress.js";
import { compileNumpy } from "../wheels/compile.js";
import { downloadWheels, Unreachable, withDependencies } from "../wheels/download.js";
import { publishWheels } from "../wheels/publish.js";
import { cdn, lock } from "../wheels/pyodide.js";

/** dist/wheels: Pyodide's own NumPy and Matplotlib or, failing that, a NumPy compiled here. */
export const wheels = once(async () => {
  const { packages, folder } = (await downloaded()) ?? (await compiled());
  await publishWheels(packages, folder, join(root, "dist/wheels"));
});

async function downloaded() {
  const base = process.env.SAMPAN_PYODIDE_CDN || cdn;
  if (base === "off") return undefined;
  const packages = withDependencies(["numpy", "matplotlib"], lock.packages);
  try {
    return { packages, folder: await downloadWheels(packages, base) };
  } catch (error) {
    if (!(error instanceof Unreachable)) throw error;
    say(`${error.message} Using a NumPy compiled here, and no Matplotlib.`);
    return undefined;
  }
}

async function compiled() {
  const wheel = await compileNumpy();
  const numpy = { ...lock.packages.numpy, file_name: basename(wheel) };
  return { packages: { numpy }, folder: dirname(wheel) };
}
