// Which build of the core an app gets, as Vite bundles it.
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import sirv from "sirv";
import { build } from "vite";
import { launchChromium } from "./chromium.js";

/** The project's budget for the plain import, gzipped. */
const BUDGET_BYTES = 700_000;
const ISOLATED = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

const root = mkdtempSync(join(tmpdir(), "sampan-app-"));
let browser;
before(async () => {
  const entry = fileURLToPath(import.meta.resolve("sampan/load"));
  writeFileSync(join(root, "index.html"), '<script type="module" src="app.js"></script>');
  writeFileSync(join(root, "app.js"), `import { load } from "${entry}"; globalThis.load = load;`);
  await build({ root, logLevel: "silent", worker: { format: "es" } });
  browser = await launchChromium();
});
after(async () => {
  await browser.close();
  rmSync(root, { recursive: true });
});

/** Calls `use` with a new page of the app, and the paths that it has fetched so far. */
async function onPage({ headers = {}, prepare, missing = /^$/ }, use) {
  const files = sirv(join(root, "dist"));
  const paths = new Set();
  const server = createServer((request, response) => {
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
    if (missing.test(request.url)) return response.writeHead(404).end();
    if (request.url.startsWith("/assets/")) paths.add(request.url);
    files(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const page = await browser.newPage();
  try {
    if (prepare) await page.addInitScript(prepare);
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    return await use(page, paths);
  } finally {
    await page.close();
    server.close();
  }
}

/** Loads the library in a new page, and tells what it became and what it fetched. */
function visit({ options = { threads: 2 }, ...setting } = {}) {
  return onPage(setting, async (page, paths) => {
    const { total, became } = await page.evaluate(async (options) => {
      const sp = await globalThis.load(options);
      const x = sp.ones([300, 300]);
      const became = `${sp.getInstructionSet()} on ${sp.getNumThreads()}`;
      return { total: x.matmul(x).sum().item(), became };
    }, options);
    assert.equal(total, 300 ** 3);
    const modules = [...paths].flatMap((path) => path.match(/(core.*)-.{8}\.wasm$/)?.[1] ?? []);
    const sizes = [...paths].map((path) => gzipSync(readFileSync(join(root, "dist", path))).length);
    return { became, modules, bytes: sizes.reduce((a, b) => a + b) };
  });
}

const expect = async (setting, became, module) => {
  const { bytes, ...got } = await visit(setting);
  assert.deepEqual(got, { became, modules: [module] });
  return bytes;
};

test("an async loop with no scope stays under 1 GB for 5,000 turns of 4 MB", async () => {
  const use = async (sp) => {
    const x = sp.ones([2 ** 20]);
    const { port1, port2 } = new MessageChannel();
    let peak = 0;
    for (let i = 0; i < 5000; i++) {
      x.add(1).sum().item();
      peak = Math.max(peak, sp.memory().bytes);
      await new Promise((resolve) => {
        port1.onmessage = resolve;
        port2.postMessage(null);
      });
    }
    return peak;
  };
  const peak = await onPage({}, async (page) =>
    (await page.evaluateHandle(() => globalThis.load())).evaluate(use),
  );
  assert.ok(peak < 2 ** 30, `${peak} bytes`);
});

test("a page fetches one variant, within the budget", async (t) => {
  const sizes = [
    await expect({ headers: ISOLATED }, "relaxed-simd on 2", "core-fma-threads"),
    await expect(
      { headers: ISOLATED, options: { threads: 3, fma: false } },
      "simd128 on 3",
      "core-threads",
    ),
    await expect({}, "relaxed-simd on 1", "core-fma"),
    await expect(
      { headers: ISOLATED, options: { threads: 1, fma: false } },
      "simd128 on 1",
      "core",
    ),
  ];
  t.diagnostic(`gzipped bytes: ${sizes.join(", ")}`);
  assert.ok(Math.max(...sizes) < BUDGET_BYTES, String(sizes));
});

test("an engine without relaxed SIMD gets plain SIMD", async () => {
  const prepare = () => {
    WebAssembly.validate = () => false;
  };
  await expect({ prepare }, "simd128 on 1", "core");
});

test("without shared memory there is one thread", async () => {
  const prepare = () => {
    WebAssembly.Memory = new Proxy(WebAssembly.Memory, {
      construct() {
        throw new RangeError("Out of memory");
      },
    });
  };
  await expect({ headers: ISOLATED, prepare }, "relaxed-simd on 1", "core-fma");
});

test("where workers are forbidden there is one thread", async () => {
  const headers = { ...ISOLATED, "Content-Security-Policy": "worker-src 'none'" };
  await expect({ headers }, "relaxed-simd on 1", "core-fma-threads");
});

test("a host that has only core.wasm still serves", async () => {
  await expect({ headers: ISOLATED, missing: /(fma|threads).*\.wasm/ }, "simd128 on 1", "core");
});
