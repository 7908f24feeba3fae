import { mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";

/**
 * Makes `target` hold these wheels and their index. A running notebook may be reading it, so each
 * file appears whole, and the index names only files that are there.
 * @param {import("./pyodide.js").Packages} packages
 * @param {string} source
 * @param {string} target
 */
export async function publishWheels(packages, source, target) {
  await mkdir(target, { recursive: true });
  const files = Object.values(packages).map(({ file_name }) => file_name);
  for (const file of files) await replace(join(target, file), await readFile(join(source, file)));

  const index = Object.entries(packages).map(([name, { file_name, imports, depends }]) => [
    name,
    { file: file_name, imports, depends },
  ]);
  await replace(join(target, "index.json"), JSON.stringify(Object.fromEntries(index), null, 2));

  for (const file of await readdir(target)) {
    if (file.endsWith(".whl") && !files.includes(file)) await rm(join(target, file));
  }
}

/**
 * @param {string} path
 * @param {string | Uint8Array} contents
 */
async function replace(path, contents) {
  const draft = `${path}.${process.pid}`;
  await writeFile(draft, contents);
  await rename(draft, path);
}
