// Data sets as `sampan site` copies them and `npm start` fetches them, here from a mock server.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer, get } from "node:http";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { serve } from "../../scripts/serve.js";
import { workspace } from "./workspace.js";

const BODY = "a".repeat(300_000);
const labels = (digits) => Buffer.from([0, 0, 8, 1, 0, 0, 0, 10, ...digits].map(Number));
const CLOTHES = {
  "data/train-images-idx3-ubyte.gz": "clothes to train on",
  "data/train-labels-idx1-ubyte.gz": gzipSync(labels("9003027255")),
  "data/t10k-images.idx3-ubyte": "clothes to test on",
  "data/t10k-labels.idx1-ubyte": labels("9211614657"),
};
const env = { SAMPAN_DATA: "data", SAMPAN_CACHE: "cache", SAMPAN_OFFLINE: "1" };

test("a site gets a user's own copies, and keeps them through later runs", (t) => {
  const here = workspace(t, { ...CLOTHES, "data/weights/resnet18.pdparams": "weights" });
  const site = (env, ...args) => {
    const { status, stderr } = here.sampan(["site", "www", ...args], { env });
    assert.deepEqual([status, stderr], [0, ""]);
  };
  site(env, "--datasets", "FashionMNIST");
  site(env, "--datasets", "resnet18");
  site({ ...env, SAMPAN_DATA: "" }, "--datasets", "fashion-mnist, resnet18");
  site(env);
  assert.equal(readdirSync(here.path("www/datasets/fashion-mnist")).length, 4);
  assert.deepEqual(
    ["fashion-mnist/t10k-images-idx3-ubyte.gz", "weights/resnet18.pdparams"].map((name) =>
      here.read(`www/datasets/${name}`),
    ),
    ["clothes to test on", "weights"],
  );
});

test("nothing is written for an unknown name, or for files that only look right", (t) => {
  const here = workspace(t, {
    ...CLOTHES,
    "data/resnet18.pdparams": "my own checkpoint",
    "cache/dataset/imdb/imdb%2FaclImdb_v1.tar.gz": "damaged",
  });
  for (const [names, message] of [
    ["fashion-mnist,coco", /does not know "coco"\. It knows mnist, fashion-mnist, .*, vgg19/],
    ["mnist", /SAMPAN_OFFLINE is set.* put it in DIR\/mnist/],
    ["resnet18", /resnet18.pdparams was not downloaded/],
    ["imdb", /If you have aclImdb_v1.tar.gz/],
  ]) {
    const { status, stderr } = here.sampan(["site", "www", "--datasets", names], { env });
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
  assert.ok(!existsSync(here.path("www")));
});

/** The server of `npm start`, whose table has these files of a mock server. */
async function start(t, ...names) {
  const here = workspace(t);
  Object.assign(process.env, { SAMPAN_DATA: "", SAMPAN_OFFLINE: "", SAMPAN_CACHE: here.path() });
  const asked = [];
  const origin = createServer(({ url }, response) => {
    asked.push(url);
    if (url === "/moved.bin") return response.writeHead(302, { Location: "/a.bin" }).end();
    response.writeHead(200, { "Content-Length": BODY.length }).write(BODY.slice(0, 1000));
    const rest = (url === "/wrong.bin" ? BODY.toUpperCase() : BODY).slice(1000);
    if (url === "/slow.bin") origin.once("go on", () => response.end(rest));
    else response.end(rest);
  });
  await once(origin.listen(0, "127.0.0.1"), "listening");
  const md5 = createHash("md5").update(BODY).digest("hex");
  const table = names.map((name) => {
    const url = `http://127.0.0.1:${origin.address().port}/${name}`;
    return name.endsWith(".pth")
      ? { name, folder: "checkpoints", md5: "-", url }
      : { name, folder: "set", md5, url };
  });
  const { server, url } = await serve(here.path(), 0, table);
  for (const each of [origin, server]) t.after(() => each.close().closeAllConnections());
  return { origin, asked, here, cache: here.path("dataset/set"), url: `${url}datasets/set/` };
}

test("npm start fetches a file once, into Python's cache, and tells how far it is", async (t) => {
  const { origin, asked, cache, url } = await start(t, "slow.bin");
  for (let arrived; arrived !== "1000"; ) {
    const options = { method: "HEAD", headers: { Prefer: "respond-async" } };
    const { status, headers } = await fetch(`${url}slow.bin`, options);
    assert.equal(status, 202);
    arrived = headers.get("Sampan-Arrived");
  }
  origin.emit("go on");
  for (const _ of [1, 2]) assert.equal(await (await fetch(`${url}slow.bin`)).text(), BODY);
  assert.equal(readFileSync(`${cache}/slow.bin`, "utf8"), BODY);
  assert.deepEqual(asked, ["/slow.bin"]);
});

test("npm start keeps no wrong file, and follows no redirect", async (t) => {
  const { asked, cache, url } = await start(t, "wrong.bin", "moved.bin");
  for (const [name, cause] of [
    ["wrong.bin", /MD5 hash should be/],
    ["moved.bin", /status 302/],
  ]) {
    const response = await fetch(url + name);
    assert.equal(response.status, 502);
    assert.match(await response.text(), cause);
  }
  assert.deepEqual([asked, readdirSync(cache)], [["/wrong.bin", "/moved.bin"], []]);
});

test("npm start checks torchvision's weights by their names, and keeps them for torch.hub", async (t) => {
  const right = `net-${createHash("sha256").update(BODY).digest("hex").slice(0, 8)}.pth`;
  const { asked, here, url } = await start(t, right, "net-00000000.pth");
  const text = async (name) => (await fetch(new URL(`../checkpoints/${name}`, url))).text();
  for (const _ of [1, 2]) assert.equal(await text(right), BODY);
  assert.match(await text("net-00000000.pth"), /SHA-256 hash should start with 00000000/);
  assert.deepEqual([asked.length, readdirSync(here.path("hub/checkpoints"))], [2, [right]]);
});

test("npm start fetches only what is in the table, and only for its own page", async (t) => {
  const { asked, url } = await start(t, "a.bin");
  const status = async (name, headers) =>
    (await once(get(url + name, { headers }), "response"))[0].resume().statusCode;
  assert.equal(await status("b.bin"), 404);
  assert.equal(await status("a.bin", { Host: "rebound.test" }), 403);
  assert.equal(await status("a.bin", { "Sec-Fetch-Site": "cross-site" }), 403);
  assert.equal(await status("a.bin", { "Sec-Fetch-Site": "same-site" }), 403);
  assert.deepEqual(asked, []);
});
