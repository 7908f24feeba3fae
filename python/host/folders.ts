import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import type { PyodideAPI } from "pyodide";

/** Pyodide keeps its standard library and its devices here, so the host's stay hidden. */
const RESERVED = ["lib", "dev", "proc"];

/** Whether Python sees the files in this folder of the host, given as an absolute path. */
export function isVisible(folder: string): boolean {
  return folder !== "/" && !RESERVED.includes(folder.split("/")[1]);
}

/** Gives the host's folders the same absolute paths in Python. The root cannot be mounted over. */
export function mountHostFolders({ FS }: PyodideAPI): void {
  for (const name of readdirSync("/")) {
    const folder = `/${name}`;
    if (!isVisible(folder) || !existsSync(folder) || !statSync(folder).isDirectory()) continue;
    FS.mkdirTree(folder);
    FS.mount(FS.filesystems.NODEFS, { root: realpathSync(folder) }, folder);
  }
}
