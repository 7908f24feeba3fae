import { join } from "node:path";
import { runAll, select } from "../checklist.js";
import { run } from "../programs.js";
import { cpp, sources } from "../sources.js";
import { core, library } from "../targets/library.js";
import { tidy, tidyServer } from "../tidy.js";
import { npmTool } from "../tools/packages.js";
import { lintTools } from "../tools/venvs.js";

/** @param {string} name */
const tool = async (name) => join(await lintTools(), name);

const checks = {
  biome: () => run([npmTool("biome"), "check", "--error-on-warnings"]),
  "ruff-format": async () => run([await tool("ruff"), "format", "--check"]),
  "ruff-check": async () => run([await tool("ruff"), "check"]),
  async "clang-format"() {
    await run([await tool("clang-format"), "--dry-run", "--Werror", ...(await sources(cpp))]);
  },
  "tsc-scripts": () => run([npmTool("tsc"), "--project", "tsconfig.scripts.json"]),
  "tsc-library": library,
  async "tsc-web"() {
    await library();
    await run([npmTool("tsc"), "--project", "web", "--noEmit"]);
  },
  async "tsc-examples"() {
    await library();
    await run([npmTool("tsc"), "--project", "wasm/examples"]);
  },
  async mypy() {
    await core();
    await run([await tool("mypy"), ...(await sources(/^(?!tests\/).*\.py$/))]);
  },
  async "import-linter"() {
    await core();
    const command = [await tool("lint-imports"), "--no-cache", "--no-logo"];
    await run(command, { env: { PYTHONPATH: "python" } });
  },
  "clang-tidy": tidy,
};

/** @param {string[]} names */
export default async function lint(names) {
  await runAll(select(checks, names, { server: tidyServer }));
}
