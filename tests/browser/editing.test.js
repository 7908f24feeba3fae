import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { NotebookPage, resultOf } from "./notebook.js";

let notebook;
let page;
before(async () => {
  notebook = await NotebookPage.open();
  page = notebook.page;
});
after(() => notebook.close());

test("leaving asks first only once there are edits", async () => {
  const dialogs = [];
  page.on("dialog", (dialog) => {
    dialogs.push(dialog.type());
    dialog.accept();
  });
  await page.getByRole("textbox").first().click();
  await page.reload();
  assert.deepEqual(dialogs, []);
  await notebook.add("Python", "1");
  await page.reload();
  assert.deepEqual(dialogs, ["beforeunload"]);
});

test("Shift-Enter runs a cell and moves on, and Ctrl-Enter stays", async () => {
  const first = await notebook.add("Python", "n = 6\nn");
  await page.keyboard.press("Shift+Enter");
  await page.keyboard.type("n * 7");
  await page.keyboard.press("Control+Enter");
  assert.equal((await resultOf(first)).value, "6");
  assert.equal((await resultOf(page.locator(".cell").last())).value, "42");
});

test("a cell can change its kind, be deleted and be brought back", async () => {
  const cell = await notebook.start("Python", "[1] + [2]");
  assert.equal((await resultOf(cell)).value, "[1, 2]");
  await cell.getByLabel("Kind of cell").selectOption("JavaScript");
  assert.equal((await resultOf(cell)).value, undefined);
  await cell.getByLabel("Run cell").click();
  assert.equal((await resultOf(cell)).value, "'12'");
  await cell.getByLabel("Delete cell").click();
  assert.equal(await cell.count(), 0);
  await notebook.press("Undo");
  assert.equal(await cell.getByRole("textbox").textContent(), "[1] + [2]");
});

test("Markdown is rendered without scripts, styles or forms, and can be edited again", async () => {
  const cell = await notebook.start(
    "Markdown",
    '**bold** <i onclick="f()" style="color: red">x</i><a href="javascript:f()">y</a>' +
      "<script>f()</script><style>* { display: none }</style><input>",
  );
  assert.equal(
    await cell.locator(".prose p").innerHTML(),
    '<strong>bold</strong> <i>x</i><a target="_blank" rel="noopener noreferrer">y</a>',
  );
  await cell.dblclick();
  assert.match(await cell.getByRole("textbox").textContent(), /^\*\*bold/);
});

test("Run All ends at the first error", async () => {
  await page.locator(".card").first().getByRole("textbox").fill("1 / 0");
  await notebook.press("Run All");
  assert.match((await resultOf(page.locator(".card").first())).error, /ZeroDivisionError/);
  assert.equal((await resultOf(page.locator(".card").nth(1))).count, "");
});

test("Restart forgets the variables of both languages", async () => {
  await notebook.python("gone = 1");
  await notebook.javascript("const gone = 1");
  await notebook.press("Restart");
  assert.match((await notebook.python("gone")).error, /NameError/);
  assert.match((await notebook.javascript("gone")).error, /^ReferenceError/);
  assert.deepEqual(notebook.pageErrors, []);
});
