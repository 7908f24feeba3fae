import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { NotebookPage, resultOf } from "./notebook.js";

const VARIANCE_OF_PRICES = 84.59;

let notebook;
let releasePython;

before(async () => {
  const held = new Promise((resolve) => {
    releasePython = resolve;
  });
  notebook = await NotebookPage.open({
    prepare: (context) => context.route("**/pyodide/*", (r) => held.then(() => r.continue())),
  });
});
after(() => notebook.close());

test("the lesson can be read while Python loads", async () => {
  const { page } = notebook;
  await page.getByRole("heading", { name: "Train a network in this tab" }).waitFor();
  assert.match(await page.getByRole("textbox").first().textContent(), /import paddle/);
  assert.equal(await page.getByRole("status").textContent(), "Loading Python…");
});

test("Run All trains the housing network from Python and from JavaScript", async () => {
  const { page } = notebook;
  // The legend shows the curve's latest epoch.
  await page.evaluate(() => {
    window.epochsDrawn = new Set();
    new MutationObserver(() => {
      const legend = document.querySelector("[data-kind=python][data-state=running] .u-value");
      if (/\d/.test(legend?.textContent)) window.epochsDrawn.add(legend.textContent);
    }).observe(document.body, { subtree: true, childList: true, characterData: true });
  });
  await notebook.press("Run All");
  releasePython();

  for (const cell of await page.locator(".card").all()) {
    assert.equal((await resultOf(cell)).error, undefined);
  }
  for (const kind of ["python", "javascript"]) {
    const cell = page.locator(`[data-kind=${kind}]`, { has: page.locator(".chart canvas") });
    const { printed } = await resultOf(cell);
    const [, loss, variance] = printed.match(
      /^training loss: (.+)\nvariance of the prices: (.+)\n$/,
    );
    assert.equal(Number(variance), VARIANCE_OF_PRICES);
    assert.ok(Number(loss) < VARIANCE_OF_PRICES / 4, `${kind}: ${printed}`);
  }
  const epochsDrawn = await page.evaluate(() => [...window.epochsDrawn]);
  assert.ok(epochsDrawn.length > 1, `while training, the curve showed epochs ${epochsDrawn}`);
  assert.ok(await page.evaluate(() => scrollY > innerHeight), "the page followed the cells");
  assert.deepEqual(notebook.pageErrors, []);
});

test("the lesson needs neither NumPy nor another site", () => {
  const site = notebook.page.url();
  assert.ok(notebook.requests.some((url) => url.endsWith("pyodide.asm.wasm")));
  const extras = notebook.requests.filter((url) => !url.startsWith(site) || url.endsWith(".whl"));
  assert.deepEqual(extras, []);
});

test("the page fits a phone", async () => {
  const { page } = notebook;
  await page.setViewportSize({ width: 390, height: 844 });
  await page.waitForFunction(() => document.querySelector(".chart canvas").clientWidth < 390);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
});
