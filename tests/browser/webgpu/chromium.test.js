// WebGPU in Chromium, on its software adapter: in an app, and in the notebook.
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import sirv from "sirv";
import { build } from "vite";
import { assertNear } from "../../webgpu/near.js";
import { launchChromium, WEBGPU } from "../chromium.js";
import { resultOf, visit } from "../notebook.js";

const pathOf = (specifier) => JSON.stringify(fileURLToPath(import.meta.resolve(specifier)));
const NETWORKS = "../../webgpu/networks.js";

/** Bundles an app with Vite, and gives the folder of its files. */
async function bundled(t, files) {
  const root = mkdtempSync(join(tmpdir(), "sampan-webgpu-"));
  t.after(() => rmSync(root, { recursive: true }));
  writeFileSync(join(root, "index.html"), '<script type="module" src="app.js"></script>');
  for (const [name, text] of Object.entries(files)) writeFileSync(join(root, name), text);
  await build({ root, logLevel: "silent", worker: { format: "es" } });
  return join(root, "dist");
}

async function outcomeOf(t, folder, headers = {}, flags = WEBGPU) {
  const setHeaders = (response) => response.setHeaders(new Map(Object.entries(headers)));
  const server = createServer(sirv(folder, { setHeaders }));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const browser = await launchChromium(flags);
  t.after(() => browser.close().then(() => server.close()));
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  await page.waitForFunction(() => "outcome" in globalThis);
  return page.evaluate(() => globalThis.outcome);
}

const TRAINING = `
  import { load } from ${pathOf("sampan/load")};
  import { enable } from ${pathOf("sampan/webgpu")};
  import { firstLosses } from ${pathOf(NETWORKS)};

  export async function train() {
    const [sp, adapter] = [await load(), await enable()];
    const losses = { cpu: [], gpu: [] };
    for (const place in losses) {
      for (const name of ["housing", "digits"]) losses[place].push(...(await firstLosses(sp, name, place)));
    }
    try {
      return { adapter, losses, read: sp.ones([100]).sum().item() };
    } catch (error) {
      return { adapter, losses, read: error.message };
    }
  }`;

test("an app that does not import sampan/webgpu has none of its shaders", async (t) => {
  const folder = await bundled(t, {
    "app.js": `import * as sp from ${pathOf("sampan")}; globalThis.sp = sp;`,
  });
  for (const file of readdirSync(join(folder, "assets"))) {
    assert.doesNotMatch(
      readFileSync(join(folder, "assets", file), "latin1"),
      /@compute|bitcast</,
      file,
    );
  }
});

test("a page that is not isolated trains on its main thread, where no read blocks", async (t) => {
  const app = 'import { train } from "./train.js"; globalThis.outcome = train().catch(String);';
  const folder = await bundled(t, { "app.js": app, "train.js": TRAINING });
  const { adapter, losses, read } = await outcomeOf(t, folder);
  assert.deepEqual([adapter.isSoftware, adapter.canBlock], [true, false]);
  assertNear(losses.gpu, losses.cpu, 1e-3);
  assert.match(read, /^item: .*itemAsync\(\)/);
  assert.equal(
    await outcomeOf(t, folder, {}, []),
    "SampanError: enable: WebGPU has no adapter here",
  );
});

test("in a worker of an isolated page, reads block", async (t) => {
  const folder = await bundled(t, {
    "app.js": `const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
      globalThis.outcome = new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data)));`,
    "worker.js": 'import { train } from "./train.js"; train().catch(String).then(postMessage);',
    "train.js": TRAINING,
  });
  const isolated = {
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Embedder-Policy": "require-corp",
  };
  const { losses, read } = await outcomeOf(t, folder, isolated);
  assertNear(losses.gpu, losses.cpu, 1e-3);
  assert.equal(read, 100);
});

const PLACES = `import paddle
print(paddle.device.cuda.device_count(), paddle.ones([1]).place)
print(paddle.to_tensor(1, place=paddle.CUDAPlace(0)).place)`;

const COMPARISON = `import json
from paddle import nn
from paddle.vision.datasets import MNIST

prices = paddle.text.datasets.UCIHousing(mode="train")
digits = MNIST(mode="train", backend="cv2")

def losses(place):
    paddle.set_device(place)
    paddle.seed(1)
    housing = nn.Sequential(nn.Linear(13, 100), nn.ReLU(), nn.Linear(100, 1))
    reader = nn.Sequential(nn.Conv2D(1, 32, 5, padding=2), nn.BatchNorm2D(32), nn.ReLU(), nn.MaxPool2D(2), nn.Flatten(), nn.Linear(6272, 10))
    read = lambda x: reader(x.reshape([-1, 1, 28, 28]).astype("float32") / 255)
    for net, forward, data, loss_of in ((housing, housing, prices, nn.MSELoss()), (reader, read, digits, nn.CrossEntropyLoss())):
        adam = paddle.optimizer.Adam(0.001, parameters=net.parameters())
        for _, (x, y) in zip(range(20), paddle.io.DataLoader(data, batch_size=10)):
            loss = loss_of(forward(x), y)
            loss.backward()
            adam.step()
            adam.clear_grad()
            assert str(loss.place).startswith("Place(" + place)
            yield loss.item()

def logits(place):
    paddle.set_device(place)
    paddle.seed(2)
    scores = paddle.jit.load("resnet")(paddle.randn([2, 3, 64, 64]))
    assert str(scores.place).startswith("Place(" + place)
    return scores.numpy().ravel().tolist()

paddle.jit.save(paddle.vision.models.resnet18(), "resnet", [paddle.static.InputSpec([2, 3, 64, 64])])
print(json.dumps([[list(losses(place)), logits(place)[:100]] for place in ("cpu", "gpu")]))`;

const gpuSwitch = ({ page }) => page.getByRole("checkbox", { name: /^GPU/ });

test("the notebook's switch shows the adapter, is saved, and lets Python use the GPU", async (t) => {
  const notebook = await visit(t, { flags: WEBGPU });
  await notebook.blank();
  const off = await notebook.python(PLACES);
  assert.match(off.stderr, /the GPU switch is off, so tensors stay on the CPU/);
  assert.match(off.printed, /^0 Place\(cpu\)\n(.*\n)?Place\(cpu\)/);

  await gpuSwitch(notebook).check();
  await notebook.page.locator(".adapter", { hasText: /swiftshader.*\(software\)/i }).waitFor();
  await notebook.saved();
  await notebook.page.reload();
  assert.ok(await gpuSwitch(notebook).isChecked());
  assert.equal((await notebook.python(PLACES)).printed, "1 Place(gpu:0)\nPlace(gpu:0)\n");
  assert.equal(JSON.parse((await notebook.download()).text).metadata.sampan.gpu, true);

  const { printed, error } = await notebook.python(COMPARISON);
  assert.equal(error, undefined);
  const [cpu, gpu] = JSON.parse(printed.trim().split("\n").at(-1));
  assert.equal(cpu[0].length, 40);
  assertNear(gpu[0], cpu[0], 1e-3);
  assertNear(gpu[1], cpu[1], 1e-5, Math.max(...cpu[1].map(Math.abs)));

  const script =
    'import { enable } from "sampan/webgpu";\nawait enable();\nconsole.log(sp.ones([99]).place, sp.ones([99]).sum().item())';
  assert.equal((await notebook.javascript(script)).printed, "gpu:0 99\n");

  await notebook.python("kept = paddle.arange(50.0)");
  await gpuSwitch(notebook).uncheck();
  const after = await notebook.python(
    "print(paddle.device.cuda.device_count(), paddle.ones([1]).place, kept.cpu().place, kept.sum().item())",
  );
  assert.equal(after.printed, "0 Place(cpu) Place(cpu) 1225.0\n");

  await gpuSwitch(notebook).check();
  const torch = await notebook.python(
    "import torch\nprint(torch.cuda.is_available(), torch.ones(2).device, torch.ones(2).cuda())",
  );
  assert.equal(torch.printed, "True cpu tensor([1., 1.], device='cuda:0')\n");
  assert.deepEqual(notebook.pageErrors, []);
});

test("code that names a real GPU turns the switch on, for its own run only", async (t) => {
  const pretendReal =
    'Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { value: false });';
  const prepare = (context) =>
    context.route(/assets\/worker-.*\.js$/, async (route) => {
      const response = await route.fetch();
      await route.fulfill({ response, body: pretendReal + (await response.text()) });
    });
  const notebook = await visit(t, { flags: WEBGPU, prepare });
  await notebook.blank();
  const { printed, stderr } = await notebook.python(PLACES);
  assert.deepEqual([printed, stderr], ["0 Place(cpu)\nPlace(gpu:0)\n", undefined]);
  assert.ok(await gpuSwitch(notebook).isChecked());
  await notebook.press("Restart");
  assert.ok(!(await gpuSwitch(notebook).isChecked()));
});

test("the lesson runs with the switch on", async (t) => {
  const notebook = await visit(t, { flags: WEBGPU });
  await notebook.page.goto(`${notebook.url}#/lesson/gpu`);
  await notebook.page.getByText("Lesson 17 of").waitFor();
  await gpuSwitch(notebook).check();
  await notebook.press("Run All");
  const results = [];
  for (const cell of await notebook.page.locator(".card").all()) results.push(await resultOf(cell));
  assert.deepEqual(
    results.filter(({ error, stderr }) => error ?? stderr),
    [],
  );
  assert.match(results[1].printed, /^Place\(gpu:0\) Place\(gpu:0\)\nPlace\(cpu\)/);
  const [here, there] = results
    .at(-2)
    .printed.match(/[\d.]+/g)
    .map(Number);
  assertNear([there], [here], 1e-3);
});

test("with no adapter, the switch says why, and the CPU goes on", async (t) => {
  const notebook = await visit(t);
  await notebook.blank();
  await gpuSwitch(notebook).check();
  assert.match(await notebook.notice(/GPU/), /WebGPU has no adapter here/);
  assert.match((await notebook.python(PLACES)).printed, /^0 Place\(cpu\)/);
});
