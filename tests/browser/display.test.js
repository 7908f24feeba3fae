// Jupyter's display protocol, on the real packages. They load once, into one page.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { NotebookPage, printed, resultOf } from "./notebook.js";

let notebook;
before(async () => {
  notebook = await NotebookPage.open();
  await notebook.blank();
});
after(() => notebook.close());

async function shown(source) {
  const cell = await notebook.start("Python", source);
  const { error, stderr } = await resultOf(cell);
  assert.deepEqual([error, stderr], [undefined, undefined]);
  return cell;
}

/** Each image's type, its width on the page, and whether a good part of it is red. */
const imagesIn = (cell) =>
  cell.locator("img").evaluateAll((images) =>
    Promise.all(
      images.map(async (image) => {
        await image.decode();
        const context = new OffscreenCanvas(200, 200).getContext("2d");
        context.drawImage(image, 0, 0, 200, 200);
        const { data } = context.getImageData(0, 0, 200, 200);
        const reds = data.filter((red, at) => at % 4 === 0 && red > 200 && data[at + 1] < 60);
        return [image.src.match(/image\/(\w+)/)[1], image.width, reds.length > 400];
      }),
    ),
  );

test("tqdm's bars, also nested ones, redraw their lines", async () => {
  const cell = await notebook.start(
    "Python",
    `from tqdm.auto import trange
for i in trange(2, bar_format="outer {n}", mininterval=0):
    for j in trange(3, bar_format="inner {n}", mininterval=0, leave=False):
        if (i, j) == (1, 2): input()`,
  );
  await printed(cell, /^outer 1\ninner 2$/);
  await cell.getByLabel("Input").press("Enter");
  await resultOf(cell);
  const { printed: text } = await notebook.python(`for i in trange(2, bar_format="outer {n}"):
    for j in trange(200, mininterval=0, leave=False): pass`);
  assert.equal(text, "outer 2\n");
});

async function answerAndStop() {
  const cell = await notebook.start(
    "Python",
    "from getpass import getpass\ninput('Name? '), len(getpass()), input('More? ')",
  );
  for (const [label, line] of [
    ["Name?", "<b>张三😀"],
    ["Password:", "secret"],
    ["More?", ""],
  ]) {
    await cell.getByLabel(label).fill(line);
    await notebook.page.keyboard.press("Enter");
  }
  const result = await resultOf(cell);
  assert.equal(result.value, "('<b>张三😀', 6, '')");
  assert.equal(result.printed, "Name? <b>张三😀\nPassword: ········\nMore? \n");

  const waiting = await notebook.start("Python", "input()");
  await waiting.getByLabel("Input").waitFor();
  await notebook.press("Stop");
  assert.match((await resultOf(waiting)).error, /KeyboardInterrupt$/);
  assert.equal(await waiting.getByLabel("Input").count(), 0);
}

test("input and getpass read from a field, and Stop ends the wait", answerAndStop);

test("a cell may await, and Stop ends it whether it waits or computes", async () => {
  const { value } = await notebook.python("import asyncio\nx = await asyncio.sleep(0.01, 6)\nx");
  assert.equal(value, "6");
  for (const source of [
    "print('busy')\nawait asyncio.sleep(1e6)",
    "print('busy')\nwhile True: await asyncio.sleep(0)",
    "await asyncio.sleep(0.01)\nprint('busy')\nwhile True: pass",
    "async def spin():\n    print('busy')\n    while True: pass\nawait asyncio.gather(spin())",
  ]) {
    const cell = await notebook.start("Python", source);
    await printed(cell, "busy");
    await notebook.press("Stop");
    assert.match((await resultOf(cell)).error, /(KeyboardInterrupt|CancelledError)$/, source);
  }
  assert.equal((await notebook.python("x")).value, "6");
});

test("a terminal's colours show", async () => {
  const cell = await shown(String.raw`print("plain \x1b[1;31mred\x1b[0m")`);
  assert.equal((await resultOf(cell)).printed, "plain red\n");
  const weight = (element) => getComputedStyle(element).fontWeight;
  assert.equal(await cell.locator(".stdout span").evaluate(weight), "700");
});

test("a DataFrame is a table, and Pillow opens a JPEG and a PNG, all without IPython", async () => {
  const table = await shown('import pandas as pd\npd.DataFrame({"名": ["<i>", "b"], "n": [1, 2]})');
  assert.deepEqual(await table.locator("td").allTextContents(), ["<i>", "1", "b", "2"]);
  const images = await shown(`import sys
from PIL import Image
for name in ("red.jpg", "red.png"):
    Image.new("RGB", (30, 20), "red").save(name)
    print(Image.open(name).format)
    display(Image.open(name))
"IPython" in sys.modules`);
  assert.deepEqual(await imagesIn(images), Array(2).fill(["png", 30, true]));
  assert.deepEqual(await images.locator("pre").allTextContents(), ["JPEG\n", "PNG\n", "False"]);
});

test("IPython's displays show, and a later cell updates one", async () => {
  const cell = await shown(`from IPython import display as d
print("gone")
d.clear_output()
handle = display(d.Markdown("**old**"), display_id=True)
display(d.Math("x^2"), d.JSON({"a": 1}), d.Audio([0, 1] * 4000, rate=8000))
d.SVG('<svg width="30" height="20"><rect width="30" height="20" fill="red"/></svg>')`);
  await cell.locator(".katex").waitFor();
  assert.deepEqual(await cell.locator("pre").allTextContents(), ['{\n  "a": 1\n}']);
  assert.deepEqual(await imagesIn(cell), [["svg", 30, true]]);
  await notebook.page.waitForFunction(() => document.querySelector("audio").duration === 1);
  await shown("handle.update(d.HTML('<b>new</b>'))");
  assert.deepEqual(await cell.locator(".prose :is(b, strong)").allTextContents(), ["new"]);
});

test("shell commands work on the notebook's folder", async () => {
  const cell = await shown(`name = "数据"
!mkdir {name} && echo "print(6 * 7)" > {name}/a.py && tar czf a.tgz {name} && rm -r {name}
!tar xf a.tgz && python {name}/a.py
%ls {name}`);
  assert.equal((await resultOf(cell)).printed, "42\na.py\n");
  assert.match((await notebook.python("!ls | sort")).error, /UsageError: .* pipes only into/);
});

test("Matplotlib draws in PNG, at twice the density, and in SVG with its glyphs", async () => {
  const draw = `plt.figure(figsize=(2, 2)).text(0, 0, "M", color="red", size=100);`;
  const [[png], [retina], [svg]] = [
    await imagesIn(
      await shown(`%matplotlib inline\nimport matplotlib.pyplot as plt\n${draw} plt.gca();`),
    ),
    await imagesIn(
      await shown(`%config InlineBackend.figure_format = "retina"\n${draw} plt.gca();`),
    ),
    await imagesIn(
      await shown(`from matplotlib_inline import backend_inline
backend_inline.set_matplotlib_formats("svg")\n${draw} plt.gca();`),
    ),
  ];
  assert.deepEqual([png[0], png[2], svg[0], svg[2]], ["png", true, "svg", true]);
  assert.ok(Math.abs(retina[1] - png[1]) <= 2, `${retina} and ${png}`);
});

test("an animation shows while Python is busy, in one image that stays in place", async () => {
  const cell = await notebook.start(
    "Python",
    `figure, axes = plt.subplots(figsize=(2, 2))
for step in range(3):
    axes.plot([0, step])
    d.display(figure)
    d.clear_output(wait=True)
while True: pass`,
  );
  const first = await cell.locator("img").elementHandle();
  // The third line is green.
  await cell.locator('img[src*="2ca02c"]').waitFor();
  await notebook.press("Stop");
  await resultOf(cell);
  assert.equal(await cell.locator("img").count(), 1);
  assert.equal(await first.evaluate((image) => image.isConnected), true);
});

test("outputs come back after a reload, and from a downloaded file", async () => {
  const outputs = async () => {
    await notebook.page.locator(".output .katex").waitFor();
    return notebook.page.locator(".output").evaluateAll((all) => all.map((x) => x.innerHTML));
  };
  const before = await outputs();
  const { text } = await notebook.download();
  await notebook.saved();
  await notebook.page.reload();
  assert.deepEqual(await outputs(), before);
  await notebook.openFile("copy.ipynb", text);
  await notebook.named("copy");
  assert.deepEqual(await outputs(), before);
});

test("input also works in the sandbox", async () => {
  await notebook.banner("may be somebody else's").waitFor();
  await answerAndStop();
  assert.deepEqual(notebook.pageErrors, []);
});
