// The Python package with CUDA and MPI: as it is installed, and over the simulated GPUs.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join, resolve } from "node:path";

export const tools = process.env.SAMPAN_SERVER_TOOLS;

/** Runs `python -m sampan` from a folder of build/server, in that many processes. */
export function sampan(site, args, { processes, python = process.env.SAMPAN_PYTHON } = {}) {
  const launcher = processes ? [join(tools, "bin/mpirun"), "-n", String(processes)] : [];
  const [program, ...rest] = [...launcher, python, "-m", "sampan", ...args];
  // An empty list hides any real GPU.
  const env = {
    ...process.env,
    CUDA_VISIBLE_DEVICES: "",
    PYTHONPATH: resolve("build/server", site),
  };
  const result = spawnSync(program, rest, { env, encoding: "utf8", timeout: 300_000 });
  assert.ifError(result.error);
  return result;
}

export function assertPasses({ status, stdout, stderr }) {
  assert.equal(status, 0, stdout + stderr);
}
