import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { NotebookPage, resultOf } from "./notebook.js";

let notebook;
before(async () => {
  notebook = await NotebookPage.open();
  await notebook.blank();
  await notebook.python(`import paddle
x = paddle.arange(6).reshape([2, 3]) + 10
w = paddle.arange(6).reshape([3, 2]) + 20
row = paddle.to_tensor([100, 200, 300])`);
});
after(() => notebook.close());

async function shown(source, kind = "Python") {
  const cell = await notebook.start(kind, source);
  assert.equal((await resultOf(cell)).error, undefined);
  return cell;
}

const elements = (within) => within.locator(".grid td:not(.corner)");
const numbers = async (locator) => (await locator.allTextContents()).map(Number);

test("a tensor is a shaded grid with its axes, and its text is one click away", async () => {
  const cell = await shown("paddle.to_tensor([[0, 1], [2, 4]])");
  assert.deepEqual(await numbers(elements(cell)), [0, 1, 2, 4]);
  const colours = await elements(cell).evaluateAll((all) =>
    all.map((element) => getComputedStyle(element).backgroundColor),
  );
  assert.equal(new Set(colours).size, 4);
  assert.match(await cell.locator(".grid").textContent(), /\[2, 2\] int64.*axis 1.*axis 0/);
  assert.equal(await cell.locator(".value").isVisible(), false);
  await cell.getByRole("button", { name: "Text" }).click();
  assert.equal(
    await cell.locator(".value").innerText(),
    "Tensor(shape=[2, 2], dtype=int64, place=Place(cpu), stop_gradient=True,\n" +
      "       [[0, 1],\n        [2, 4]])",
  );
});

test("each axis before the last two has a slider, in JavaScript too", async () => {
  await notebook.python("cube = paddle.arange(24).reshape([2, 3, 2, 2]).clone()");
  for (const cell of [
    await shown("cube"),
    await shown("sp.arange(24).reshape([2, 3, 2, 2])", "JavaScript"),
  ]) {
    const result = cell.locator(".result");
    await result.getByLabel("axis 0").fill("1");
    await result.getByLabel("axis 1").fill("2");
    assert.deepEqual(await numbers(elements(result)), [20, 21, 22, 23]);
  }
});

test("a huge tensor shows a window, which reaches its last element", async () => {
  const cell = await shown("paddle.arange(4_000_000).reshape([2000, 2000])");
  assert.ok((await elements(cell).count()) <= 64 * 64);
  for (const axis of ["axis 0", "axis 1"]) await cell.getByLabel(axis).press("End");
  await cell.getByLabel("3999999").hover();
  assert.equal(await cell.locator(".readout").textContent(), "[1999, 1999] = 3999999");
});

for (const [source, pointed, inputs] of [
  ["x[:, ::-1]", 0, [12]],
  ["x[x > 12]", 1, [14]],
  ["x + row", 4, [14, 200]],
  ["x.sum(axis=0)", 2, [12, 15]],
  ["x.reshape([3, 2])", 3, [13]],
  ["x.T", 1, [13]],
  ["x @ w", 2, [13, 14, 15, 20, 22, 24]],
]) {
  test(`pointing at an element of ${source} lights what made it`, async () => {
    const cell = await shown(source);
    await elements(cell.locator(".result")).nth(pointed).hover();
    assert.deepEqual(await numbers(cell.locator(".lit")), inputs);
  });
}

test("the arrow keys point too, and an input lights what it went into", async () => {
  const cell = await shown("x + row");
  await notebook.page.mouse.move(0, 0);
  await cell.getByRole("grid", { name: /^row/ }).press("ArrowRight");
  assert.deepEqual(await numbers(cell.locator(".lit")), [211, 214]);
  assert.match(await cell.locator(".readout").textContent(), /^row\[1\] = 200 → result\[0, 1\]/);
});

test("the autograd graph has each value and gradient", async () => {
  const cell = await shown(`a = paddle.to_tensor(3.0, stop_gradient=False)
b = paddle.to_tensor(5.0, stop_gradient=False)
y = a * a * b
y.backward()
show_graph(y)`);
  await cell.locator(".node").first().waitFor();
  const nodes = await cell
    .locator(".node")
    .evaluateAll((all) => all.map((node) => Array.from(node.children, (c) => c.textContent)));
  const lines = nodes.map((node) => node.join(" ").trim());
  for (const wanted of ["a 3 grad 30", "b 5 grad 9", "y = multiply 45 grad 1"]) {
    assert.ok(lines.includes(wanted), `${wanted} among ${lines}`);
  }
});

test("a progress bar and a curve are drawn while the cell runs", async () => {
  const cell = await notebook.start(
    "Python",
    `import time
for step in progress(range(5), "epochs"):
    plot("loss", step, 10 - step)
    time.sleep(1e6 if step == 3 else 0.3)`,
  );
  await cell.locator(".progress", { hasText: "3 / 5" }).waitFor();
  await cell.locator(".u-value", { hasText: /^7$/ }).waitFor();
  await notebook.press("Stop");
  assert.match((await resultOf(cell)).error, /KeyboardInterrupt/);
});

test("images have their pixels and labels", async () => {
  const cell = await shown("show_images(paddle.eye(2).expand([3, 2, 2]), ['a', 'b', 'c'])");
  assert.deepEqual(await cell.locator("figcaption").allTextContents(), ["a", "b", "c"]);
  const reds = await cell
    .getByRole("img", { name: "b" })
    .evaluate((canvas) => [...canvas.getContext("2d").getImageData(0, 0, 2, 2).data])
    .then((rgba) => rgba.filter((_, index) => index % 4 === 0));
  assert.deepEqual(reds, [255, 0, 0, 255]);
});

test("a value that can draw itself, as Matplotlib's figures do, shows as an image", async () => {
  const cell = await shown(`class Drawing:
    def _repr_svg_(self):
        return '<svg xmlns="http://www.w3.org/2000/svg" width="30" height="20"/>'
Drawing()`);
  const size = await cell.locator("img").evaluate(async (image) => {
    await image.decode();
    return [image.naturalWidth, image.naturalHeight];
  });
  assert.deepEqual(size, [30, 20]);
  assert.deepEqual(notebook.pageErrors, []);
});
