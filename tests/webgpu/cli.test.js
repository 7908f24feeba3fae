// Programs under `sampan run`, on the software adapter.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { execa } from "execa";

const CLI = fileURLToPath(new URL("../../cli/sampan.js", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "sampan-webgpu-"));
after(() => rmSync(folder, { recursive: true }));

function run(options, name, source, env) {
  writeFileSync(join(folder, name), source);
  return execa(process.execPath, [CLI, "run", ...options, name], {
    cwd: folder,
    env,
    reject: false,
  });
}

const PYTHON = `import paddle
x = paddle.arange(100, dtype="float32").cuda()
print((x @ x).place, (x @ x).item(), x.numpy()[-1], paddle.device.cuda.device_count())`;
const SCRIPT = `import * as sp from "sampan";
const x = sp.arange(100n);
console.log(x.place, x.sum().item(), await x.itemAsync(7));`;

test("with --device gpu, reads block in Python and in JavaScript", async () => {
  const [python, script] = [
    await run(["--device", "gpu"], "a.py", PYTHON),
    await run(["--device", "gpu"], "a.js", SCRIPT),
  ];
  assert.deepEqual([python.stdout, python.exitCode], ["Place(gpu:0) 328350.0 99.0 1", 0]);
  assert.deepEqual([script.stdout, script.exitCode], ["gpu:0 4950n 7n", 0]);
});

test("a program's own request does not settle for a software adapter", async () => {
  const { stdout, stderr } = await run([], "b.py", PYTHON);
  assert.equal(stdout, "Place(cpu) 328350.0 99.0 0");
  assert.match(stderr, /only a software adapter here, .* so tensors stay on the CPU/);
});

test("with no adapter, --device gpu is an error", async () => {
  for (const [name, source] of [
    ["c.py", PYTHON],
    ["c.js", SCRIPT],
  ]) {
    const { exitCode, stderr } = await run(["--device", "gpu"], name, source, {
      VK_DRIVER_FILES: "none",
    });
    assert.equal(exitCode, 2);
    assert.match(stderr, /sampan: --device gpu: WebGPU has no adapter here/);
  }
});
