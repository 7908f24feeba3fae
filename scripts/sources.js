import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { root } from "./paths.js";
import { capture } from "./programs.js";

export const cpp = /\.(cpp|h|cu|cuh)$/;

/**
 * The project's own files, committed or not, whose path matches.
 * @param {RegExp} pattern
 * @param {string[]} [under] files or folders to keep to
 */
export async function sources(pattern, under = []) {
  const list = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  const paths = (await capture([...list, "--", ...under])).split("\0");
  return paths.filter((path) => pattern.test(path) && existsSync(resolve(root, path)));
}
