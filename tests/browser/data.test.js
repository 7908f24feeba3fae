import assert from "node:assert/strict";
import { test } from "node:test";
import { NotebookPage } from "./notebook.js";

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
