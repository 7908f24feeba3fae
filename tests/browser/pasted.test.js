// tests/python/test_notebook_pasted.py has the many forms. This is what the reader sees of them.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { NotebookPage, resultOf } from "./notebook.js";

let notebook;
before(async () => {
  notebook = await NotebookPage.open();
  await notebook.blank();
});
after(() => notebook.close());

async function repaired(cell, button) {
  await notebook.press(button);
  await notebook.page.keyboard.press("Control+Enter");
  return resultOf(cell);
}

test("prompts, their output, magics and pip do no harm", async () => {
  const { value, stderr } = await notebook.python(`!pip install paddlepaddle
%matplotlib inline
>>> import paddle
>>> paddle.ones([2])
Tensor(shape=[2], dtype=float32, place=Place(cpu), stop_gradient=True,
       [1., 1.])
>>> paddle.ones([2]).sum().item()
2.0`);
  assert.equal(value, "2.0");
  assert.match(stderr, /^Nothing was installed/);
});

for (const [source, character, value] of [
  ["len(“好，好”)", "“", "3"],
  ["'😀，'，max（1, 2）", "，", "('😀，', 2)"],
  ["paddle.ones([2, 3])[…, 0].tolist()", "…", "[1.0, 1.0]"],
]) {
  test(`the editor points at ${character} and offers the repair`, async () => {
    const cell = await notebook.start("Python", source);
    assert.match((await resultOf(cell)).error, new RegExp(`SyntaxError: .*${character}`));
    assert.equal(await cell.locator(".failed-character").textContent(), character);
    assert.equal((await repaired(cell, "Repair the characters")).value, value);
  });
}

test("load_boston gets the lines that replace it", async () => {
  const cell = await notebook.start(
    "Python",
    "from sklearn.datasets import load_boston\nboston = load_boston()\nboston.data.shape",
  );
  assert.match((await resultOf(cell)).error, /def load_boston.*housing\.data/s);
  assert.equal((await repaired(cell, "Replace load_boston")).value, "(506, 13)");
  assert.deepEqual(notebook.pageErrors, []);
});
