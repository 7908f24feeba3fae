import type { PyodideAPI } from "pyodide";
import type { Questions } from "./protocol.js";

const MAX_LISTED = 500;

type Folder = Pick<Questions, "files" | "readFile" | "writeFile" | "removeFile">;

/** The folder in which cells start, which the page may look into. It is in memory. */
export function workingFolder({ FS, PATH }: PyodideAPI): Folder {
  const absolute = (path: string) => PATH.join2(home, path);
  const home = FS.cwd();

  return {
    files() {
      const found: ReturnType<Folder["files"]> = [];
      const folders = [""];
      for (const folder of folders) {
        for (const name of FS.readdir(absolute(folder))) {
          if (name.startsWith(".") || name === "__pycache__") continue;
          const { mode, size } = FS.lstat(absolute(folder + name));
          if (FS.isDir(mode)) folders.push(`${folder}${name}/`);
          else if (FS.isFile(mode)) found.push({ path: folder + name, size });
        }
      }
      return found.slice(0, MAX_LISTED);
    },
    readFile: (path) => FS.readFile(absolute(path)) as Uint8Array<ArrayBuffer>,
    writeFile(path, bytes) {
      FS.mkdirTree(PATH.dirname(absolute(path)));
      FS.writeFile(absolute(path), bytes);
    },
    removeFile: (path) => FS.unlink(absolute(path)),
  };
}
