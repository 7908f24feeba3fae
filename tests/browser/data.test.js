import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { test } from "node:test";
import { PUBLISHED } from "../../dist/cli/src/published.js";
import { NotebookPage, resultOf, serveSite, visit } from "./notebook.js";

test("the sample of digits comes from the site, and only when it is used", async (t) => {
  const notebook = await NotebookPage.open();
  t.after(() => notebook.close());
  const digits = () => notebook.requests.filter((url) => url.includes("images-idx3"));
  await notebook.python("import os, paddle\nos.environ['SAMPAN_OFFLINE'] = '1'");
  assert.deepEqual(digits(), []);

  const { value, stderr } = await notebook.python(`
from paddle.vision import datasets, transforms
digits = datasets.MNIST(mode="test", transform=transforms.ToTensor())
len(digits), list(digits[0][0].shape)`);
  assert.equal(value, "(1000, [1, 28, 28])");
  assert.match(stderr, /sample of 5,000 digits/);
  assert.deepEqual(digits(), [
    new URL("data/train-images-idx3-ubyte.gz", notebook.page.url()).href,
  ]);
});

/** Stands in for Paddle's server, and holds back half of the training images until it hears "go on". */
async function mockServer(t) {
  const read = (url) =>
    readFileSync(join(process.env.SAMPAN_FASHION_MNIST, "fashion-mnist", basename(url)));
  const asked = [];
  const server = createServer(async ({ url }, response) => {
    asked.push(url);
    const bytes = read(url);
    const half = Math.ceil(bytes.length / 2);
    response.writeHead(200, { "Content-Length": bytes.length }).write(bytes.subarray(0, half));
    if (url.includes("train-images")) await once(server, "go on");
    response.end(bytes.subarray(half));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const table = PUBLISHED.filter(({ name }) => name === "fashion-mnist").map((file) => ({
    ...file,
    url: `http://127.0.0.1:${server.address().port}/${basename(file.url)}`,
    md5: createHash("md5").update(read(file.url)).digest("hex"),
  }));
  return { server, asked, table };
}

test("npm start fetches a data set for the page", async (t) => {
  const cache = mkdtempSync(join(tmpdir(), "sampan-cache-"));
  t.after(() => rmSync(cache, { recursive: true }));
  Object.assign(process.env, { SAMPAN_CACHE: cache, SAMPAN_DATA: "", SAMPAN_OFFLINE: "" });
  const paddles = await mockServer(t);
  const { server, url } = await serveSite(paddles.table);
  t.after(() => server.close());
  const prepare = (context) => context.route(/bcebos\.com/, (route) => route.abort());
  const notebook = await visit(t, { url, prepare });
  const load = `import paddle
clothes = paddle.vision.datasets.FashionMNIST(mode="train")
len(clothes), int(clothes.images[0].sum()), int(clothes.labels.sum())`;
  // NumPy gives these for the files.
  const expected = "(60000, 76247, 270000)";

  await t.test("with a bar, and Stop ends the wait", async () => {
    const cell = await notebook.start("Python", load);
    await cell.locator(".stderr", { hasText: "50% of 26.4 MB" }).waitFor();
    await notebook.press("Stop");
    assert.match((await resultOf(cell)).error, /KeyboardInterrupt/);
    paddles.server.emit("go on");
    assert.equal((await notebook.python(load)).value, expected);
    assert.equal((await notebook.python(load)).stderr, undefined);
  });

  await t.test("once, and not as a file of the notebook", async () => {
    await notebook.press("Restart");
    const { value } = await notebook.python(
      "import os\n[n for _, _, ns in os.walk('.') for n in ns]",
    );
    assert.equal(value, "[]");
    assert.equal((await notebook.python(load)).value, expected);
    assert.equal(paddles.asked.length, 2);
  });

  await t.test("what cannot be had says what a learner and a teacher can do", async () => {
    const { error } = await notebook.python("paddle.vision.models.squeezenet1_1(pretrained=True)");
    assert.match(error, /This site has no .* drop .* --datasets squeezenet1_1/s);
  });

  await t.test("the sandbox has it too", async () => {
    await notebook.openFile("theirs.py", "1");
    await notebook.named("theirs");
    assert.equal((await notebook.python(load)).value, expected);
  });
});
