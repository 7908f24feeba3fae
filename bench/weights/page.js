// The peak memory of a tab in Chromium as it loads and saves weights, as a multiple of their size.
// Linux only.
//   SAMPAN_CHROMIUM=PATH node bench/weights/page.js MEGABYTES
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import sirv from "sirv";
import * as sp from "../../dist/wasm/src/index.js";

const half = process.argv[2] >> 1;
const folder = mkdtempSync(join(tmpdir(), "sampan-weights-"));
// Half of the size is in one tensor.
const shapes = [[half * 500, 500], ...Array(half).fill([500, 500])];
const state = new Map(shapes.map((shape, i) => [`w${i}`, sp.full([], 0.1).expand(shape)]));
await writeFile(join(folder, "model"), sp.serializeStream(state));
await writeFile(join(folder, "index.html"), "");
const { size } = statSync(join(folder, "model"));

const library = sirv(fileURLToPath(new URL("../../dist/wasm/src", import.meta.url)));
const files = sirv(folder, { etag: true });
const server = createServer((...both) => files(...both, () => library(...both)));
await once(server.listen(0, "127.0.0.1"), "listening");

const pathOf = (id, file) => `/proc/${id}/${file}`;
const status = (id, field) =>
  1024 * readFileSync(pathOf(id, "status"), "utf8").match(`${field}:\\s*(\\d+)`)[1];

for (const action of ["download", "cached", "cached and save"]) {
  const executablePath = process.env.SAMPAN_CHROMIUM;
  const context = await chromium.launchPersistentContext(join(folder, "user"), { executablePath });
  const [page] = context.pages();
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  await page.evaluate(async () => {
    globalThis.sp = await (await import("/load.js")).load();
  });
  const session = await context.browser().newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const before = processInfo.map(({ id }) => {
    writeFileSync(pathOf(id, "clear_refs"), "5"); // Starts the peak again.
    return status(id, "VmRSS");
  });
  await page.evaluate(async (saves) => {
    const state = await globalThis.sp.fetchModel("model");
    if (!saves) return;
    const file = await (await navigator.storage.getDirectory()).getFileHandle("a", {
      create: true,
    });
    await globalThis.sp.serializeStream(state).pipeTo(await file.createWritable());
  }, action.endsWith("save"));
  const peaks = processInfo.map(({ id }, i) => (status(id, "VmHWM") - before[i]) / size);
  console.log(action, Math.max(...peaks).toFixed(2));
  await context.close();
}
server.close();
rmSync(folder, { recursive: true });
