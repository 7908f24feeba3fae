// Compiling their Python is almost half of what importing pandas, Matplotlib and IPython costs.
import { copyFile, readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { loadPyodide } from "pyodide";
import { cached } from "../cache.js";

/**
 * @param {string[]} wheels their paths in the cache, which change with their contents
 * @returns {Promise<string>} a folder of copies that hold bytecode too
 */
export async function withBytecode(wheels) {
  const script = await readFile(join(import.meta.dirname, "bytecode.py"), "utf8");
  return cached("wheel-bytecode", [wheels, script], async (folder) => {
    for (const path of wheels) await copyFile(path, join(folder, basename(path)));
    const pyodide = await loadPyodide();
    pyodide.mountNodeFS("/wheels", folder);
    pyodide.runPython(script);
  });
}
