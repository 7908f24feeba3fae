// By keyboard alone, in light and dark, and on a phone.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import axe from "axe-core";
import { LESSONS } from "./course.js";
import { NotebookPage, resultOf } from "./notebook.js";

const LAPTOP = { width: 1366, height: 768 };
const PHONE = { width: 320, height: 640 };

let notebook;
let page;
before(async () => {
  notebook = await NotebookPage.open({
    viewport: LAPTOP,
    prepare: (context) => context.addInitScript(axe.source),
  });
  page = notebook.page;
});
after(() => notebook.close());

async function assertSound() {
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  const serious = violations.filter(({ impact }) => /serious|critical/.test(impact));
  assert.deepEqual(
    serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
    [],
  );
  await page.waitForFunction(() => document.documentElement.scrollWidth <= innerWidth);
  if (page.viewportSize().width > PHONE.width) return;
  const small = await page.$$eval("button, select, input, #sidebar a", (all) =>
    all
      .map((one) => [one.outerHTML, (one.closest(".switch") ?? one).getBoundingClientRect()])
      .filter(
        ([, { width, height, right }]) =>
          width > 0 && (Math.min(width, height) < 39.9 || right > innerWidth),
      )
      .map(([html]) => html),
  );
  assert.deepEqual(small, [], "a finger reaches each control");
}

/** Presses Tab until the focus is on `target`. */
async function tabTo(target, key = "Tab") {
  for (let presses = 0; presses < 100; presses++) {
    if (await target.evaluate((element) => element === document.activeElement)) return;
    if (await page.locator(".cm-content:focus").count()) await page.keyboard.press("Escape");
    await page.keyboard.press(key);
  }
  assert.fail(`Tab does not reach ${target}`);
}

test("the keyboard alone reaches a lesson, runs cells, gets a hint and downloads", async () => {
  const { keyboard } = page;
  await tabTo(page.locator("#sidebar a").nth(2));
  await keyboard.press("Enter");
  await page.getByText("Lesson 3 of").waitFor();
  await tabTo(page.getByRole("button", { name: "Skip to the cells" }), "Shift+Tab");
  await keyboard.press("Enter");
  const exercise = page.locator(".card", { has: page.locator(".exercise") }).first();
  while (!(await exercise.locator(":focus").count())) await keyboard.press("Shift+Enter");
  assert.match((await resultOf(page.locator(".card").first())).count, /1/);

  await tabTo(exercise.getByRole("button", { name: "Hint" }));
  await keyboard.press("Enter");
  await exercise.locator(".hint").waitFor();

  await page.reload();
  await tabTo(page.getByRole("button", { name: "File", exact: true }));
  await keyboard.press("Enter");
  await tabTo(page.getByRole("button", { name: "Download .ipynb" }));
  assert.match((await notebook.download(() => keyboard.press("Enter"))).name, /\.ipynb$/);
});

test("a digit can be drawn by keyboard", async () => {
  await notebook.blank();
  const cell = await notebook.start(
    "Python",
    `import paddle
is_upright = lambda ink: (ink > 0).any(1).sum() > (ink > 0).any(0).sum()
draw_pad(lambda ink: paddle.eye(10)[int(is_upright(ink))])`,
  );
  await tabTo(cell.locator("canvas"));
  for (const key of ["Space", "ArrowDown", "ArrowDown", "ArrowDown"])
    await page.keyboard.press(key);
  await cell.getByText("The network reads 1").waitFor();
});

test("every kind of output and panel is sound in light and dark, on a laptop and a phone", async () => {
  for (const source of [
    "x = paddle.linspace(-9, 9, 24).reshape([2, 3, 4])\nx.sum(1)",
    "paddle.arange(40).reshape([2, 20]), paddle.rand([20, 20]) > 0.5",
    "x.stop_gradient = False\ny = (x * 2).sum()\ny.backward()\nshow_graph(y)",
    "for i in progress(range(3)): plot('loss', i, i)\nshow_images(x, ['a', 'b'])",
    "import sys  # comment\nprint('a' * 300, 1.5, None, file=sys.stderr)\nraise ValueError",
    "print（1）",
  ]) {
    await notebook.python(source);
  }
  await notebook.start("Markdown", "# A\n[link](#a) `code` $x^2$\n\n| a |\n|---|\n| b |\n\n> c");
  for (const [viewport, colorScheme] of [
    [LAPTOP, "light"],
    [LAPTOP, "dark"],
    [PHONE, "light"],
    [PHONE, "dark"],
  ]) {
    await page.setViewportSize(viewport);
    await page.emulateMedia({ colorScheme });
    await page.locator(".result td").nth(2).hover();
    await assertSound();
    for (const open of [
      () => notebook.press("Tensors and files"),
      () => notebook.menu("Keyboard shortcuts"),
      () => notebook.menu("Share as a link…"),
      () => notebook.menu("History…"),
    ]) {
      await open();
      await page.getByRole("button", { name: "Close" }).waitFor();
      await assertSound();
      await notebook.press("Close");
    }
  }
});

test("on a phone, a grid scrolls to what is lit or focused, and its line wraps", async () => {
  await page.setViewportSize(PHONE);
  const cell = await notebook.start("Python", "wide = paddle.arange(30) + 2.999\nwide.flip(0)");
  const isInView = (element) => {
    const [box, one] = [element.closest(".elements"), element].map((x) =>
      x.getBoundingClientRect(),
    );
    return one.left >= box.left - 1 && one.right <= box.right + 1;
  };
  await cell.getByRole("grid").last().focus();
  assert.equal(await cell.locator(".lit").evaluate(isInView), true);
  for (let step = 1; step < 30; step++) await page.keyboard.press("ArrowRight");
  assert.equal(await cell.locator(".pointed").textContent(), "2.999");
  assert.equal(await cell.locator(".pointed").evaluate(isInView), true);
  assert.equal(await cell.locator(".lit").evaluate(isInView), true);
  const isWhole = ({ scrollWidth, clientWidth }) => scrollWidth <= clientWidth;
  assert.equal(await cell.locator(".readout").evaluate(isWhole), true);
});

test("every lesson is sound on a phone, where a drawer holds the contents", async () => {
  await page.setViewportSize(PHONE);
  for (const [index, { name }] of LESSONS.entries()) {
    await page.emulateMedia({ colorScheme: index % 2 ? "dark" : "light" });
    await notebook.press("Contents");
    await page.locator(`#sidebar a[href$="/${name}"]`).click();
    await page.getByText(`Lesson ${index + 1} of`).waitFor();
    await assertSound();
  }
  assert.deepEqual(notebook.pageErrors, []);
});
