import { join } from "node:path";
import { Failure } from "../failure.js";
import { run } from "../programs.js";
import { cpp, sources } from "../sources.js";
import { npmTool } from "../tools/packages.js";
import { lintTools } from "../tools/venvs.js";

/** @param {string[]} paths files or folders, or none for the whole project */
export default async function format(paths) {
  for (const path of paths) {
    if ((await sources(/./, [path])).length === 0) throw new Failure(`No source file at ${path}.`);
  }
  const bin = await lintTools();
  /** @type {[RegExp, string[]][]} */
  const formatters = [
    [cpp, [join(bin, "clang-format"), "-i"]],
    [/\.pyi?$/, [join(bin, "ruff"), "check", "--select=I", "--fix-only"]],
    [/\.(pyi?|ipynb|md)$/, [join(bin, "ruff"), "format"]],
    [
      /\.([jt]sx?|json|css|html)$/,
      [npmTool("biome"), "check", "--write", "--linter-enabled=false"],
    ],
  ];
  for (const [pattern, command] of formatters) {
    const files = await sources(pattern, paths);
    if (files.length > 0) await run([...command, ...files]);
  }
}
