import assert from "node:assert/strict";
import { test } from "node:test";
import { assertPasses, python, sampan } from "./python.js";

const [parallel, leaving] = ["parallel", "leaving"].map(
  (name) => `tests/server/programs/${name}.py`,
);
const two = { processes: 2 };

test("two processes train together on CPUs", () => {
  assertPasses(sampan("site", [parallel], two));
});

test("two processes train together on simulated GPUs", () => {
  assertPasses(sampan("simulated", ["--device", "gpu", parallel], two));
});

test("more processes than GPUs is an error that says so", () => {
  const program = "import sampan as p; p.distributed.all_reduce(p.ones([1]).cuda(0))";
  const { status, stderr } = python("simulated", ["-c", program], two);
  assert.notEqual(status, 0);
  assert.match(stderr, /processes 0 and 1 use the same GPU/);
});

for (const [how, message] of [
  ["raises", /ZeroDivisionError/],
  ["is killed", /signal 9/],
  ["ends early", /process 0 takes the sum of 1 elements of float32, but process 1 has ended/],
]) {
  test(`when a process ${how}, the job ends with an error`, () => {
    const { status, stdout, stderr } = sampan("site", [leaving, how], two);
    assert.notEqual(status, 0);
    assert.match(stdout + stderr, message);
  });
}

test("when a process never joins, the others give up", () => {
  const program =
    "import os, sampan; os.environ['PMI_RANK'] == '0' and sampan.distributed.barrier()";
  const { status, stderr } = python("site", ["-c", program], {
    ...two,
    env: { SAMPAN_JOIN_SECONDS: "1" },
  });
  assert.notEqual(status, 0);
  assert.match(stderr, /not every process joined/);
});

test("a build without MPI refuses to train two copies alone", () => {
  const interpreter = process.env.SAMPAN_PLAIN_PYTHON;
  const { status, stderr } = sampan("nowhere", [leaving, "ends early"], { ...two, interpreter });
  assert.notEqual(status, 0);
  assert.match(stderr, /build it with -DSAMPAN_MPI=ON/);
});
