// A first visit: the lesson before Python has come, its exercises and its languages.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { NotebookPage, resultOf } from "./notebook.js";

const CHINESE = /\p{Script=Han}/u;

let notebook;
let page;
let releasePython;

before(async () => {
  const held = new Promise((resolve) => {
    releasePython = resolve;
  });
  notebook = await NotebookPage.open({
    prepare: (context) =>
      context.route(/pyodide\.asm\.wasm/, (route) => held.then(() => route.continue())),
  });
  page = notebook.page;
});
after(() => notebook.close());

const title = () => page.getByRole("heading", { level: 1 }).textContent();

test("the lesson can be read while Python loads, and the loading shows its progress", async () => {
  assert.equal(await title(), "Creating tensors");
  assert.match((await notebook.sources())[0], /import paddle/);
  assert.equal(await page.getByRole("status").textContent(), "Loading Python…");
  await page.waitForFunction(() => document.querySelector("progress").value > 0);
  assert.ok(await page.getByRole("progressbar").evaluate(({ value }) => value < 1));
});

test("Run All waits for Python, and the page follows the cells", async () => {
  await notebook.press("Run All");
  releasePython();
  assert.match((await resultOf(page.locator(".card").last())).count, /\d/);
  assert.ok(await page.evaluate(() => scrollY > innerHeight));
});

test("the lesson needs neither NumPy nor another site", () => {
  assert.ok(notebook.requests.some((url) => url.includes("pyodide.asm.wasm")));
  const fetched = notebook.requests.filter((url) => !/^(blob|data):/.test(url));
  const extras = fetched.filter((url) => !url.startsWith(notebook.url) || url.endsWith(".whl"));
  assert.deepEqual(extras, []);
});

test("an exercise gives a hint and its solution, and a right answer is remembered", async () => {
  const cell = page.locator(".card", { has: page.locator(".exercise") }).first();
  assert.match(await cell.locator(".verdict").textContent(), /still needs your answer/);
  await cell.getByRole("button", { name: "Hint" }).click();
  assert.match(await cell.locator(".hint").textContent(), /\w+ \w+/);
  await cell.getByRole("button", { name: "Solution" }).click();
  await notebook.press("Put it in the cell");
  await page.keyboard.press("Control+Enter");
  await cell.locator("[data-verdict=right]").waitFor();
  await notebook.saved();
  await page.reload();
  await page.getByText("1 of 3 exercises done").waitFor();
});

test("a pass outlasts an error from cells that have not run, but not a change", async () => {
  const cell = page.locator(".card", { has: page.locator(".exercise") }).first();
  const verdict = () => cell.locator(".verdict").getAttribute("data-verdict");
  await cell.getByLabel("Run cell").click();
  assert.match((await resultOf(cell)).error, /NameError: name 'paddle'/);
  assert.equal(await verdict(), "right");
  await notebook.press("Run the cells above, then this one");
  assert.deepEqual([(await resultOf(cell)).error, await verdict()], [undefined, "right"]);

  await cell.getByRole("textbox").fill("pairs = ...\n6 * 7");
  await notebook.saved();
  await page.reload();
  await page.getByText("0 of 3 exercises done").waitFor();
  assert.equal(await verdict(), "none");
  await cell.getByLabel("Run cell").click();
  assert.deepEqual([(await resultOf(cell)).value, await verdict()], ["42", "wrong"]);
});

test("in JavaScript, NaN is a wrong answer and not a missing one", async () => {
  const tab = await notebook.tab(`${notebook.url}#/lesson/javascript`);
  const cell = tab.page.locator(".card", { has: tab.page.locator(".exercise") }).last();
  await cell.getByRole("textbox").fill("const sample = 1, meanSquare = () => NaN");
  await cell.getByLabel("Run cell").click();
  await resultOf(cell);
  assert.match(await cell.locator(".verdict").textContent(), /is nan, and should be 10/);
  await tab.page.close();
});

test("the language changes the prose and the page, leaves the code, and is remembered", async () => {
  const code = await notebook.sources();
  await notebook.press("中文");
  await page.reload();
  assert.match(await title(), CHINESE);
  for (const prose of await page.locator(".rendered").allTextContents()) {
    assert.match(prose, CHINESE);
  }
  assert.equal(await page.locator("html").getAttribute("lang"), "zh-Hans");
  assert.deepEqual(await notebook.sources(), code);
  await notebook.press("English");
  assert.equal(await title(), "Creating tensors");
  assert.deepEqual(notebook.pageErrors, []);
});

test("a browser that is set to Chinese starts in Chinese", async (t) => {
  const chinese = await NotebookPage.open({ locale: "zh-CN" });
  t.after(() => chinese.close());
  assert.match(await chinese.page.getByRole("heading", { level: 1 }).textContent(), CHINESE);
});
