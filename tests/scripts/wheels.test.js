import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readdir, readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { publishWheels } from "../../scripts/wheels/publish.js";
import { scratch } from "./scratch.js";

process.env.SAMPAN_CACHE = scratch();
const { downloadWheels, Unreachable, withDependencies } = await import(
  "../../scripts/wheels/download.js"
);

/** A lock file's entry, for a wheel whose contents are its own URL path. */
function locked(name, depends = []) {
  const sha256 = createHash("sha256").update(`/${name}.whl`).digest("hex");
  return { file_name: `${name}.whl`, sha256, imports: [name], depends };
}

async function mirror(t, answer) {
  const server = createServer(answer).listen(0, "127.0.0.1");
  t.after(() => server.close().closeAllConnections());
  await once(server, "listening");
  return `http://127.0.0.1:${server.address().port}/`;
}

test("wheels arrive with their dependencies, and then come from the cache", async (t) => {
  const all = { a: locked("a", ["b"]), b: locked("b", ["c"]), c: locked("c"), d: locked("d") };
  const requests = [];
  const url = await mirror(t, (request, response) => {
    requests.push(request.url);
    response.end(request.url);
  });
  const packages = withDependencies(["a"], all);
  const folder = await downloadWheels(packages, url);
  await downloadWheels(packages, url);
  assert.deepEqual(requests, ["/a.whl", "/b.whl", "/c.whl"]);
  assert.equal(await readFile(join(folder, "c.whl"), "utf8"), "/c.whl");
});

test("a wheel with another digest is refused, and is no reason to fall back", async (t) => {
  const url = await mirror(t, (_, response) => response.end("something else"));
  await assert.rejects(
    downloadWheels({ e: locked("e") }, url),
    (error) => /SHA-256/.test(error.message) && !(error instanceof Unreachable),
  );
});

test("a server that refuses is unreachable", async (t) => {
  const url = await mirror(t, (_, response) => response.writeHead(403).end());
  await assert.rejects(downloadWheels({ f: locked("f") }, url), Unreachable);
});

test("a server that never answers is unreachable within seconds", {
  timeout: 15_000,
}, async (t) => {
  const url = await mirror(t, () => {});
  await assert.rejects(downloadWheels({ g: locked("g") }, url), Unreachable);
});

test("publishing writes the index and drops the wheels that it no longer names", async () => {
  const target = scratch({ "old.whl": "" });
  await publishWheels({ a: locked("a", ["b"]) }, scratch({ "a.whl": "bytes" }), target);
  assert.deepEqual((await readdir(target)).sort(), ["a.whl", "index.json"]);
  assert.deepEqual(JSON.parse(await readFile(join(target, "index.json"), "utf8")), {
    a: { file: "a.whl", imports: ["a"], depends: ["b"] },
  });
});
