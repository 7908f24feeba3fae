import assert from "node:assert/strict";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";
import { lock } from "../../python/host/lock.js";
import { serve } from "../../scripts/serve.js";
import { scratch } from "./scratch.js";

const dist = scratch({ "site/index.html": "", "site/a.wasm": "", "site/a.mjs": "", "b.js": "" });
const { server, url } = await serve(dist, 0);
after(() => server.close().closeAllConnections());

test("the site is on loopback, and cross-origin isolated", async () => {
  assert.equal(server.address().address, "127.0.0.1");
  const { headers } = await fetch(url);
  assert.equal(headers.get("cross-origin-opener-policy"), "same-origin");
  assert.equal(headers.get("cross-origin-embedder-policy"), "require-corp");
});

test("pages and modules have the types that browsers insist on", async () => {
  const type = async (path) => (await fetch(url + path)).headers.get("content-type");
  assert.match(await type(""), /^text\/html/);
  assert.equal(await type("a.wasm"), "application/wasm");
  assert.equal(await type("a.mjs"), "text/javascript");
});

test("a wheel that arrives late is found", async () => {
  Object.assign(process.env, { SAMPAN_PYODIDE_CDN: "off", SAMPAN_CACHE: scratch() });
  const path = `wheels/${lock.packages.numpy.file_name}`;
  assert.equal((await fetch(url + path)).status, 404);
  await mkdir(join(dist, "wheels"));
  await writeFile(join(dist, path), "wheel");
  assert.equal(await (await fetch(url + path)).text(), "wheel");
});

test("the rest of dist is not served", async () => {
  for (const path of ["b.js", "..%2Fb.js", "wheels/..%2Fb.js"]) {
    assert.equal((await fetch(url + path)).status, 404, path);
  }
});

test("a port in use is refused with the way to choose another", async () => {
  await assert.rejects(serve(dist, server.address().port), /EADDRINUSE.*--port N/);
});
