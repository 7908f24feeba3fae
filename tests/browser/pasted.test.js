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
  const cell = await notebook.start(
    "Python",
    `!pip install paddlepaddle
%matplotlib inline
>>> import paddle
>>> paddle.ones([2])
Tensor(shape=[2], dtype=float32, place=Place(cpu), stop_gradient=True,
       [1., 1.])
>>> paddle.ones([2]).sum().item()
2.0`,
  );
  assert.match((await resultOf(cell)).stderr, /^paddlepaddle was not installed/);
  const [first, last] = await cell.locator(".value").allTextContents();
  assert.deepEqual([first.slice(0, 17), last], ["Tensor(shape=[2],", "2.0"]);
  assert.match((await notebook.sources()).at(-1), /^display\(paddle.ones\(\[2]\)\)\n# Tensor/m);
});

test("a paste becomes plain code at once, which Undo takes back", async () => {
  const { keyboard } = notebook.page;
  const pasted = ">>> a = paddle.to_tensor([1., 2.])\n>>> a.ndim\n1\n";
  const plain = "a = paddle.to_tensor([1., 2.])\ndisplay(a.ndim)\n# 1\n";
  const others = await notebook.sources();
  const cell = await notebook.add("Python", "");
  await notebook.paste(pasted);
  await notebook.shows([...others, plain]);
  await keyboard.press("Control+z");
  await notebook.shows([...others, pasted]);
  await keyboard.press("Control+y");
  await keyboard.press("Control+End");
  await keyboard.type("a = a + 10\nprint(a.tolist())");
  await keyboard.press("Control+Enter");
  const { printed, value } = await resultOf(cell);
  assert.deepEqual([value, printed], ["1", "[11.0, 12.0]\n"]);
});

test("what is typed below a paste runs, though Python has yet to start", async () => {
  const cell = await notebook.add("Python", "");
  await notebook.press("Restart");
  await cell.getByRole("textbox").focus();
  await notebook.paste(">>> def f(v):\n    return v + 1\n>>> x = 1\n");
  await notebook.page.keyboard.type("x = 5\nimport paddle\nf(x)");
  await notebook.page.keyboard.press("Control+Enter");
  assert.equal((await resultOf(cell)).value, "6");
});

test("an example that is pasted into a docstring stays as it is", async () => {
  const cell = await notebook.add("Python", '"""\n"""');
  await notebook.page.keyboard.press("Home");
  await notebook.paste(">>> f()\n");
  await notebook.page.keyboard.press("Control+Enter");
  assert.equal((await resultOf(cell)).value, "'\\n>>> f()\\n'");
});

test("a JavaScript cell is repaired too", async () => {
  const cell = await notebook.start("JavaScript", "[“好，好”，1].length");
  assert.match((await resultOf(cell)).error, /JavaScript cannot read “/);
  assert.equal((await repaired(cell, "Repair the characters")).value, "2");
});

test("a cell that chooses a dialect moves the switch", async () => {
  const isChecked = () => notebook.page.getByLabel("Paddle 2").isChecked();
  await notebook.python("paddle.set_dialect(2)");
  assert.equal(await isChecked(), true);
  await notebook.javascript("sp.setDialect(3)");
  assert.equal(await isChecked(), false);
  assert.equal((await notebook.python("paddle.ones([2]).sum().ndim")).value, "0");
});

for (const [source, character, value] of [
  ["len(“好，好”)", "“", "3"],
  ["'😀，'，max（1, 2）", "，", "('😀，', 2)"],
  ["paddle.ones([2, 3])[…, 0].tolist()", "…", "[1.0, 1.0]"],
  ["f“v {dict(a=1)[‘a’]}”", "“", "'v 1'"],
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
