import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";
import { BUNDLED, canonical, withDependencies } from "../../python/host/lock.js";
import { cachedPath, obtain, Unreachable } from "../../python/host/wheels.js";
import { recipes } from "../../scripts/wheels/recipes.js";
import { scratch } from "./scratch.js";

process.env.SAMPAN_CACHE = scratch();

const sha256 = (text) => createHash("sha256").update(text).digest("hex");

/** A lock file's entry, for a wheel whose contents are its own URL path. */
function locked(name, tag = "wasm32") {
  const file_name = `${name}-${tag}.whl`;
  return { name, file_name, sha256: sha256(`/cdn/${file_name}`) };
}

async function mirror(t, answer) {
  const server = createServer(answer).listen(0, "127.0.0.1");
  t.after(() => server.close().closeAllConnections());
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  Object.assign(process.env, { SAMPAN_PYODIDE_CDN: `${url}/cdn/`, PIP_INDEX_URL: `${url}/pypi` });
}

test("a wheel is fetched once", async (t) => {
  const requests = [];
  await mirror(t, ({ url }, response) => {
    requests.push(url);
    response.end(url);
  });
  await obtain(locked("a"));
  assert.equal(readFileSync(await obtain(locked("a")), "utf8"), "/cdn/a-wasm32.whl");
  assert.deepEqual(requests, ["/cdn/a-wasm32.whl"]);
});

test("a wheel with another digest is refused, and is no reason to look elsewhere", async (t) => {
  await mirror(t, (_, response) => response.end("something else"));
  await assert.rejects(
    obtain(locked("b", "any")),
    (error) => /SHA-256/.test(error.message) && !(error instanceof Unreachable),
  );
  assert.ok(!existsSync(cachedPath(locked("b", "any"))));
});

test("where Pyodide's server refuses, pure Python comes from the index, by its hash", async (t) => {
  await mirror(t, ({ url }, response) => {
    const [, folder, name] = url.split("/");
    const link = `<a href="../../files/${name}-any.whl#sha256=${sha256("/files/c-any.whl")}">`;
    response.writeHead(folder === "cdn" ? 403 : 200).end(folder === "pypi" ? link : url);
  });
  assert.equal(readFileSync(await obtain(locked("c", "any")), "utf8"), "/files/c-any.whl");
  await assert.rejects(obtain(locked("d", "any")), /SHA-256/);
  await assert.rejects(obtain(locked("c")), Unreachable);
});

test("a server that never answers is given up", { timeout: 60_000 }, async (t) => {
  await mirror(t, () => {});
  await assert.rejects(obtain(locked("e")), Unreachable);
});

test("each bundled package with compiled code has a recipe", () => {
  const compiled = withDependencies(BUNDLED).filter(
    ({ file_name, package_type }) => package_type === "package" && !file_name.endsWith("-any.whl"),
  );
  assert.deepEqual(compiled.map(({ name }) => canonical(name)).sort(), Object.keys(recipes).sort());
});
