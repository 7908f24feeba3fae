// `fetchModel` and the browser's cache.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import * as sp from "sampan";
import sirv from "sirv";
import { launchChromium } from "./chromium.js";

const files = sirv(fileURLToPath(new URL("../../dist/wasm/src", import.meta.url)));
const SIZE = 500_000;
/** What the server has at every path under /models, and how it has been asked for that. */
let model, methods;
const server = createServer((request, response) => {
  if (request.url === "/") return response.setHeader("Content-Type", "text/html").end();
  if (!request.url.startsWith("/models/")) return files(request, response);
  methods.push(request.method);
  if (!model) return request.socket.destroy();
  response.writeHead(200, { ...model.headers, "Content-Length": model.bytes.length });
  response.end(model.bytes);
});

let browser, page;
before(async () => {
  await once(server.listen(0, "127.0.0.1"), "listening");
  browser = await launchChromium();
  page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
});
after(async () => {
  await browser.close();
  server.close();
});

function publish(value, headers = { ETag: `"${value}"` }) {
  model = { bytes: sp.serialize({ w: sp.full([SIZE], value) }), headers };
}

/** The value of the weights that the page gets, and the requests that it took. */
async function load(name, options = {}) {
  methods = [];
  const fetchIt = async ([url, options]) => {
    const sp = await (await import("/load.js")).load({ threads: 1, fma: false });
    let last;
    const { w } = await sp.fetchModel(url, { ...options, onProgress: (at) => (last = at) });
    return { ...last, value: w.mean().item() };
  };
  const { value, loaded, total } = await page.evaluate(fetchIt, [`models/${name}`, options]);
  assert.ok(loaded === total && total > 4 * SIZE, `${loaded} of ${total}`);
  return `${value} by ${[...new Set(methods)].join(" ")}`;
}

test("a model is downloaded once, again when it changes, and serves offline", async () => {
  publish(1);
  assert.equal(await load("a"), "1 by GET");
  await page.reload();
  assert.equal(await load("a"), "1 by HEAD");
  assert.equal(await load("a", { cache: false }), "1 by GET");
  publish(2);
  assert.equal(await load("a"), "2 by HEAD GET");
  model = undefined;
  assert.equal(await load("a"), "2 by HEAD");
});

test("a file with no version is downloaded again, and a damaged one is not kept", async () => {
  publish(1, {});
  await load("b");
  publish(2, {});
  assert.equal(await load("b"), "2 by HEAD GET");

  publish(3);
  model.bytes = model.bytes.subarray(0, -1);
  await assert.rejects(load("c"), /models\/c: the file is truncated/);
  publish(3);
  assert.equal(await load("c"), "3 by GET");
});

test("a full cache does not stop a load", async () => {
  const session = await page.context().newCDPSession(page);
  const origin = new URL(page.url()).origin;
  await session.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1000 });
  publish(4);
  assert.deepEqual([await load("d"), await load("d")], ["4 by GET", "4 by GET"]);
});
