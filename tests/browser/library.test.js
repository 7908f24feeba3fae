import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { NotebookPage } from "./notebook.js";

const MISMATCH = "matmul: inner sizes must agree, got [2, 3] and [4, 5]";

let notebook;
before(async () => {
  notebook = await NotebookPage.open();
});
after(() => notebook.close());

test("in Python, a shape mismatch names the op and both shapes, and the next cell works", async () => {
  const { error, failedLine, count } = await notebook.python(
    "import paddle\na, b = paddle.ones([2, 3]), paddle.ones([4, 5])\npaddle.matmul(a, b)",
  );
  assert.ok(error.endsWith(`ValueError: ${MISMATCH}`), error);
  assert.deepEqual(error.match(/File .*/g), [`File "Cell ${count}", line 3, in <module>`]);
  assert.equal(failedLine, "paddle.matmul(a, b)");
  assert.equal((await notebook.python("float(a.sum())")).value, "6.0");
});

test("in JavaScript, a shape mismatch names the op and both shapes, and the next cell works", async () => {
  const { error, failedLine, count } = await notebook.javascript(
    "const a = sp.ones([2, 3]), b = sp.ones([4, 5]);\na.matmul(b);",
  );
  assert.ok(error.endsWith(`Error: ${MISMATCH}\n  Cell ${count}, line 2\n    a.matmul(b);`), error);
  assert.equal(failedLine, "a.matmul(b);");
  assert.equal((await notebook.javascript("a.sum().item()")).value, "6");
});

test("a tensor shows in Paddle's format in both languages", async () => {
  const python = await notebook.python("import paddle\npaddle.to_tensor([1.5, 2.0])");
  assert.match(python.value, /^Tensor\(shape=\[2\], dtype=float32/);
  const javascript = await notebook.javascript(
    "const t = sp.toTensor([1.5, 2]); console.log(t); t",
  );
  assert.equal(javascript.value, python.value);
  assert.equal(javascript.printed, `${python.value}\n`);
});

test("NumPy arrives when a tensor first asks for it", async () => {
  const hasWheel = () => notebook.requests.some((url) => url.endsWith(".whl"));
  assert.equal(hasWheel(), false);
  const { value } = await notebook.python("import paddle\npaddle.to_tensor([1.0, 2.0]).numpy()");
  assert.equal(value, "array([1., 2.], dtype=float32)");
  assert.equal(hasWheel(), true);
});

test("the Paddle 2 switch reaches both languages, and outlasts a restart", async () => {
  const ranks = async () => [
    (await notebook.python("import paddle\nlen(paddle.ones([2]).sum().shape)")).value,
    (await notebook.javascript("sp.ones([2]).sum().shape.length")).value,
  ];
  assert.deepEqual(await ranks(), ["0", "0"]);
  await notebook.page.getByLabel("Paddle 2").check();
  assert.deepEqual(await ranks(), ["1", "1"]);
  await notebook.press("Restart");
  assert.deepEqual(await ranks(), ["1", "1"]);
  await notebook.page.getByLabel("Paddle 2").uncheck();
  assert.deepEqual(await ranks(), ["0", "0"]);
});
