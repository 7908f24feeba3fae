// Wheels, data sets and a teacher's data, which a reader stores only when they use them.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { Host, ipynb } from "./host.js";
import { NotebookPage, resultOf, TIMEOUT_MS } from "./notebook.js";

// Without a lifetime in the browser's own cache, only the service worker can answer offline.
const host = new Host({ "Cache-Control": "no-store" });
let notebook;
before(async () => {
  Object.assign(process.env, { SAMPAN_DATA: process.env.SAMPAN_FASHION_MNIST, SAMPAN_OFFLINE: 1 });
  const files = {
    "a/a.ipynb": ipynb("A"),
    "b/数据 1%.csv": "1\r\n2\r\n",
    "b/c.csv": "3",
    "b/d.csv": "4",
  };
  host.publish(files, "--datasets", "fashion-mnist");
  await host.start();
  const prepare = (context) => context.route(/bcebos\.com/, (route) => route.abort());
  notebook = await NotebookPage.open({ url: `${host.url}#/lesson/creating`, prepare });
});
after(async () => {
  await notebook?.close();
  host.remove();
});

const clothes = (mode) => `import paddle\nlen(paddle.vision.datasets.FashionMNIST(mode="${mode}"))`;
const asked = (name) => host.asked.filter((path) => path.includes(name)).length;
const isStored = () => notebook.page.getByText("Available offline").waitFor();
const read = (path) =>
  notebook.page.evaluate(async (url) => (await fetch(url)).text(), encodeURI(`notebooks/${path}`));

async function stores(name) {
  const has = async (name) => {
    const all = await Promise.all(
      (await caches.keys()).map(async (n) => (await caches.open(n)).keys()),
    );
    return all.flat().some(({ url }) => decodeURI(url).includes(name));
  };
  for (const end = Date.now() + TIMEOUT_MS; Date.now() < end; await setTimeout(50)) {
    if (await notebook.page.evaluate(has, name)) return;
  }
  assert.fail(`${name} was not stored`);
}

async function offline(action) {
  host.stop();
  try {
    await notebook.page.reload();
    await action();
  } finally {
    await host.start();
  }
}

test("a wheel that came before the service worker is stored too, and no other is fetched", async () => {
  await host.holding("sampan-offline.js", async () => {
    assert.equal((await notebook.python("import tqdm\ntqdm.__name__")).value, "'tqdm'");
    assert.equal(await notebook.page.evaluate(() => navigator.serviceWorker.controller), null);
  });
  await notebook.page.getByText("with the packages and data that you have used").waitFor();
  await stores("wheels/tqdm");
  assert.deepEqual(["wheels/requests", "datasets/", "notebooks/b/"].map(asked), [0, 0, 0]);
});

test("a data set with a wrong hash is refused", () =>
  host.changing(
    "datasets/fashion-mnist/train-images-idx3-ubyte.gz",
    Buffer.of(31, 139),
    async () => {
      assert.match((await notebook.python(clothes("train"))).error, /is damaged, or newer than/);
    },
  ));

test("a data set is fetched once, and Stop ends the wait for it", async () => {
  host.asked = [];
  await host.holding("datasets/fashion-mnist/train-images-idx3-ubyte.gz", async () => {
    const cell = await notebook.start("Python", clothes("train"));
    while (asked("train-images") === 0) await setTimeout(50);
    await notebook.press("Stop");
    assert.match((await resultOf(cell)).error, /KeyboardInterrupt/);
  });
  const { value, stderr } = await notebook.python(clothes("train"));
  assert.equal(value, "60000");
  assert.match(stderr, /100% of 26.4 MB/);
  assert.deepEqual(["train-images", "t10k"].map(asked), [1, 0]);
});

test("a teacher's file is stored if only its line ends differ", async () => {
  await host.changing("notebooks/b/c.csv", "mended", async () =>
    assert.equal(await read("b/c.csv"), "mended"),
  );
  await host.changing("notebooks/b/数据 1%.csv", "1\n2\n", () => read("b/数据 1%.csv"));
  await stores("数据 1%.csv");
});

test("what was used works offline, also under a new version, and the rest says what is wrong", async () => {
  host.publish({ "a/new.ipynb": ipynb("New") });
  host.asked = [];
  await notebook.page.reload();
  await isStored();
  assert.equal(await read("b/数据 1%.csv"), "1\n2\n");
  assert.deepEqual(["wheels/tqdm", "datasets/", "notebooks/b/"].map(asked), [0, 0, 0]);
  await offline(async () => {
    assert.equal((await notebook.python(`import tqdm\n${clothes("train")}`)).value, "60000");
    assert.match((await notebook.python(clothes("test"))).error, /has not stored its datasets/);
    await assert.rejects(read("b/d.csv"));
    await notebook.page.getByRole("button", { name: "Store the rest" }).click();
    await notebook.page.getByText("Some files could not be stored").waitFor();
  });
});

test("a button stores the rest", async () => {
  await notebook.page.getByRole("button", { name: "Store the rest" }).click();
  await notebook.page.getByText("Available offline.", { exact: true }).waitFor();
  await offline(async () => {
    assert.equal((await notebook.python(`import six\n${clothes("test")}`)).value, "10000");
    assert.deepEqual([await read("b/c.csv"), await read("b/d.csv")], ["3", "4"]);
  });
  assert.deepEqual(notebook.pageErrors, []);
});
