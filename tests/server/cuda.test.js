import assert from "node:assert/strict";
import { test } from "node:test";
import { project } from "../package/project.js";
import { assertPasses, python, sampan, tools } from "./python.js";

const programs = "tests/server/programs";

test("with no GPU the package starts, and asking for one is an error", () => {
  assertPasses(sampan("site", [`${programs}/no_gpu.py`]));
  const { status, stderr } = sampan("site", ["--device", "gpu", `${programs}/no_gpu.py`]);
  assert.equal(status, 2);
  assert.match(stderr, /^sampan: gpu:0: no GPU can be used here: \w/);
});

test("with no GPU, gpu-check fails and says why", () => {
  const { status, stdout } = python("site", [
    "scripts/gpu_check.py",
    "records",
    "--tree=build/server",
  ]);
  assert.equal(status, 1);
  assert.match(stdout, /no GPU can be used here/);
});

test("places work as in Paddle", () => {
  assertPasses(sampan("simulated", ["--device", "gpu", `${programs}/places.py`]));
});

test("mixed precision works on a GPU as on the CPU", () => {
  assertPasses(sampan("simulated", ["--device", "gpu", "tests/python/main.py", "test_amp"]));
});

test("a project outside links the installed package with CUDA and MPI", (t) => {
  const outside = project(t, "find_package(Sampan REQUIRED)");
  outside.install("build/server", "--component", "cpp");
  outside.configure(`-DCUDAToolkit_ROOT=${tools}`, `-DMPI_HOME=${tools}`);
  outside.build();
  process.env.CUDA_VISIBLE_DEVICES = "";
  assert.throws(() => outside.train("gpu"), /no GPU can be used here/);
});
