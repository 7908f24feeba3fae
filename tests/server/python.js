// The Python package with CUDA and MPI: as it is installed, and over the simulated GPUs.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join, resolve } from "node:path";

export const tools = process.env.SAMPAN_SERVER_TOOLS;

/** Runs Python with the package in a folder of build/server, alone or in several `processes`. */
export function python(
  site,
  args,
  { processes, env, interpreter = process.env.SAMPAN_PYTHON } = {},
) {
  const launcher = processes ? [join(tools, "bin/mpirun"), "-n", String(processes)] : [];
  const [program, ...rest] = [...launcher, interpreter, ...args];
  // An empty list hides any real GPU.
  const own = { CUDA_VISIBLE_DEVICES: "", PYTHONPATH: resolve("build/server", site) };
  const result = spawnSync(program, rest, {
    env: { ...process.env, ...own, ...env },
    encoding: "utf8",
    timeout: 300_000,
  });
  assert.ifError(result.error);
  return result;
}

export const sampan = (site, args, options) => python(site, ["-m", "sampan", ...args], options);

export function assertPasses({ status, stdout, stderr }) {
  assert.equal(status, 0, stdout + stderr);
}
