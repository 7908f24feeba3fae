import { cp, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { once } from "../once.js";
import { root } from "../paths.js";
import { pathWith } from "../programs.js";
import { googletest } from "../tools/googletest.js";
import { pip } from "../tools/python.js";
import { serverTools } from "../tools/server.js";
import { buildTools, testVenv } from "../tools/venvs.js";
import { wheelIn } from "./python.js";

const folder = "build/server";

/**
 * The build with CUDA and MPI, made as a user's `pip install` makes it, and with its C++ tests.
 * Its Python package lies in `site`, and once more over the simulated GPUs in `simulated`.
 * @type {() => Promise<import("./cmake.js").Tree>}
 */
export const serverTree = once(async () => {
  const tools = await serverTools();
  const wheel = await wheelIn(folder, {
    CMAKE_CUDA_COMPILER: join(tools, "bin/nvcc"),
    CMAKE_CUDA_HOST_COMPILER: process.env.CXX || "c++",
    MPI_HOME: tools,
    SAMPAN_CUDA: "ON",
    SAMPAN_DISPATCH: "OFF",
    SAMPAN_GTEST_SOURCE: await googletest(),
    SAMPAN_MPI: "ON",
    SAMPAN_SIMULATION: "ON",
    SAMPAN_TESTS: "ON",
  });
  const [site, simulated, tests] = ["site", "simulated", "tests/cuda"].map((name) =>
    join(root, folder, name),
  );
  for (const old of [site, simulated]) await rm(old, { recursive: true, force: true });
  const bin = await testVenv();
  await pip(bin, ["install", "--quiet", "--no-deps", `--target=${site}`, wheel]);
  await cp(site, simulated, { recursive: true });
  for (const name of await readdir(tests)) {
    if (name.endsWith(".so")) await cp(join(tests, name), join(simulated, "sampan", name));
  }
  const env = {
    PATH: pathWith(await buildTools()),
    SAMPAN_PYTHON: join(bin, "python"),
    SAMPAN_SERVER_TOOLS: tools,
  };
  return { folder, env };
});
