import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { NotebookPage, resultOf } from "./notebook.js";

const DAY_MS = 86_400_000;

let notebook;
let page;
before(async () => {
  notebook = await NotebookPage.open();
  page = notebook.page;
});
after(() => notebook.close());

const editor = () => page.locator(".card").first().getByRole("textbox");
const isPaddle2 = () => page.getByLabel("Paddle 2").isChecked();

async function reload() {
  await notebook.saved();
  await page.reload();
}

test("Undo after Reset brings back the dialect, also after a run in another tab", async () => {
  await editor().fill("mine = 1");
  await page.getByLabel("Paddle 2").check();
  await notebook.menu("Reset to the original");
  await notebook.notice("as it first was");
  await notebook.saved();
  assert.equal(await isPaddle2(), false);

  const other = await notebook.tab();
  await other.page.getByLabel("Run cell").first().click();
  await resultOf(other.page.locator(".card").first());
  await other.saved();
  await other.page.close();
  await notebook.comeBack();
  await page.locator(".grid").first().waitFor();
  await notebook.press("Undo");
  assert.deepEqual([(await notebook.sources())[0], await isPaddle2()], ["mine = 1", true]);
});

test("the state before a reset is in the history, and so is the one that it replaces", async () => {
  await notebook.menu("Reset to the original");
  await notebook.notice("as it first was");
  await editor().fill("later = 2");
  await reload();
  await notebook.restore("Before a reset");
  await notebook.notice("The earlier version is back");
  assert.deepEqual([(await notebook.sources())[0], await isPaddle2()], ["mine = 1", true]);
  await reload();
  await notebook.restore("later = 2");
  await notebook.notice("The earlier version is back");
  assert.deepEqual([(await notebook.sources())[0], await isPaddle2()], ["later = 2", false]);
});

test("text that is typed over is in the history, and plain typing adds few versions", async () => {
  await notebook.blank();
  for (const line of ["a = 1", "b = 2", "c = 3", "d = 4"]) {
    await page.keyboard.type(`${line}\n`);
    await notebook.saved();
  }
  await editor().fill("slip");
  await reload();
  await notebook.menu("History…");
  await page.locator(".history li").first().waitFor();
  assert.equal(await page.locator(".history li").count(), 2);
  await notebook.press("Close");
  await notebook.restore("a = 1");
  await notebook.shows(["a = 1\nb = 2\nc = 3\nd = 4\n"]);
});

test("Undo leaves a cell that has been written in", async () => {
  const cell = await notebook.add("Markdown", "my *notes*");
  await page.keyboard.press("Control+Enter");
  await cell.locator("em").waitFor();
  await page.keyboard.press("Control+z");
  await notebook.notice("Undo does not remove a cell");
  assert.equal(await cell.locator("em").textContent(), "notes");
});

test("a double click deletes one cell, which the history keeps with its output", async () => {
  await notebook.blank();
  await editor().fill("first");
  await notebook.python("6 * 7");
  await notebook.add("Python", "third");
  await page.getByLabel("Delete cell").nth(1).dblclick();
  assert.deepEqual(await notebook.sources(), ["first", "third"]);
  await reload();
  await notebook.restore("Before a cell was deleted");
  await notebook.shows(["first", "6 * 7", "third"]);
  assert.equal(await page.locator(".value").textContent(), "42");
});

test("a deleted notebook comes back with its files and dialect for 30 days, and then goes", async () => {
  await page.getByLabel("Name of the notebook").fill("doomed");
  await page.getByLabel("Paddle 2").check();
  await notebook.drop({ "a.txt": "kept" });
  await notebook.notice("Added a.txt");
  const deleteAndWait = async (days) => {
    await notebook.menu("Delete notebook");
    await notebook.notice("Deleted “doomed”");
    await page.clock.setSystemTime((await page.evaluate(() => Date.now())) + days * DAY_MS);
    await page.reload();
  };
  await deleteAndWait(29.9);
  await notebook.restore("doomed");
  await notebook.named("doomed");
  assert.equal(await isPaddle2(), true);
  assert.equal((await notebook.python("open('a.txt').read()")).value, "'kept'");

  await deleteAndWait(30.1);
  await notebook.menu("History…");
  await page.getByRole("dialog").waitFor();
  assert.equal(await page.locator(".history li").count(), 0);
  await notebook.press("Close");
});

test("the history can be emptied, which leaves the notebooks", async () => {
  await editor().fill("stays = 1");
  await notebook.menu("History…");
  await page.locator(".history li").waitFor();
  await notebook.press("Empty the history…");
  await notebook.press("Remove them for good");
  await notebook.menu("History…");
  await page.getByRole("dialog").waitFor();
  assert.equal(await page.locator(".history li").count(), 0);
  await page.reload();
  assert.equal((await notebook.sources())[0], "stays = 1");
  assert.deepEqual(notebook.pageErrors, []);
});
