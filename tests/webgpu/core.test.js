// The core's own tests on WebGPU: the op records, bad arguments, and kernels against the CPU's.
import assert from "node:assert/strict";
import { availableParallelism } from "node:os";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { execa } from "execa";

const RUNNER = fileURLToPath(new URL("./core.js", import.meta.url));
const KERNELS = "Kernels.*:Layout.*:InPlace.*:Autograd.*:Files.*:Gpu*";
// These have the bound of the CPU's own polynomial, test no kernel, expect an error before the next
// read, or need more than the 128 MiB that an adapter must grant a tensor.
const LEFT_OUT =
  "Kernels.ExpIsWithin*:Autograd.AChainOf*:InPlace.ARefusedWrite*:Layout.BadIndices*:Kernels.SumsStayExactFar*";

/** With 0 the GPU computes all that it can. By default, the CPU takes what is tiny or in float64. */
const RUNS = [
  [0, `${KERNELS}-GpuOps.*:${LEFT_OUT}`],
  [0, "GpuOps.MatchTheRecorded*"],
  [0, "GpuOps.MatchThemOnStridedInputs:Half.*"],
  [0, "BadArguments.*"],
  [0, "LargeInputs.*"],
  [undefined, "GpuOps.*:GpuPlaces.*:Half.Float32*"],
];

test("on WebGPU", { concurrency: availableParallelism() }, async (t) => {
  const run = ([mostOnCpu, filter]) =>
    t.test(`${filter}${mostOnCpu === undefined ? ", with the CPU's share" : ""}`, async (t) => {
      const options = [String(mostOnCpu ?? "default"), "--gtest_brief", `--gtest_filter=${filter}`];
      const { all, exitCode } = await execa(process.execPath, [RUNNER, ...options], {
        all: true,
        reject: false,
      });
      assert.equal(exitCode, 0, all.slice(0, 20_000));
      assert.match(all, /"dispatches":\d{4}/);
      t.diagnostic(all.split("\n").at(-1));
    });
  await Promise.all(RUNS.map(run));
});
