import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { ipynb } from "./host.js";
import { resultOf, visit } from "./notebook.js";

const editor = ({ page }) => page.locator(".card").first().getByRole("textbox");

test("edits and outputs come back after a reload, which asks no question", async (t) => {
  const notebook = await visit(t);
  const { page } = notebook;
  page.on("dialog", () => assert.fail("the page asked before leaving"));
  await notebook.blank();
  await page.getByLabel("Name of the notebook").fill("我的笔记");
  await notebook.python("import paddle\nprint('你好')\npaddle.to_tensor([4, 5])");
  await notebook.saved();
  await page.reload();
  await notebook.named("我的笔记");
  const cell = page.locator(".cell").last();
  assert.equal((await resultOf(cell)).printed, "你好\n");
  assert.deepEqual(await cell.locator(".grid td").allTextContents(), ["4", "5"]);
});

test("a lesson can be reset, and the reset undone", async (t) => {
  const notebook = await visit(t);
  const original = await notebook.sources();
  await editor(notebook).fill("mine = 1");
  await notebook.menu("Reset to the original");
  assert.deepEqual(await notebook.sources(), original);
  await notebook.press("Undo");
  assert.equal((await notebook.sources())[0], "mine = 1");
  await notebook.menu("Reset to the original");
  await notebook.saved();
  await notebook.page.reload();
  assert.deepEqual(await notebook.sources(), original);
});

test("a deleted notebook is gone from the store, unless that is undone", async (t) => {
  const notebook = await visit(t);
  await notebook.openFile("kept.py", "kept = 1");
  await notebook.named("kept");
  const address = notebook.page.url();
  await notebook.menu("Delete notebook");
  await notebook.notice("Deleted “kept”");
  await (await notebook.tab(address)).notice("neither this site nor this browser");
  await notebook.press("Undo");
  assert.deepEqual(await notebook.sources(), ["kept = 1"]);
});

test("when two tabs change one notebook, both versions are kept and the reader is told", async (t) => {
  const first = await visit(t);
  await first.openFile("shared.py", "start");
  await first.named("shared");
  await first.saved();
  const second = await first.tab();
  await second.named("shared");
  await editor(first).fill("first");
  await first.saved();
  await editor(second).fill("second");
  await second.notice("Another tab has changed this notebook");
  await second.saved();
  for (const [tab, name, source] of [
    [first, "shared", "first"],
    [second, "shared (copy)", "second"],
  ]) {
    await tab.page.reload();
    await tab.named(name);
    assert.deepEqual(await tab.sources(), [source]);
  }
});

test("a tab without changes of its own takes up another's when the reader returns", async (t) => {
  const first = await visit(t);
  await first.sources();
  const second = await first.tab();
  await editor(second).fill("written elsewhere");
  await second.saved();
  await first.comeBack();
  await first.page.getByText("written elsewhere").waitFor();
  await editor(first).fill("and here");
  await first.saved();
  assert.match(first.page.url(), /#\/lesson\/creating$|\/$/);
});

test("a full store is reported until a save succeeds, and leaving asks first", async (t) => {
  const notebook = await visit(t);
  const { page } = notebook;
  const devTools = await page.context().newCDPSession(page);
  const origin = new URL(notebook.url).origin;
  await devTools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
  await editor(notebook).fill("precious = 1");
  await notebook.notice("storage is full");
  const button = page.getByRole("alert").getByRole("button", { name: "Download .ipynb" });
  assert.match((await notebook.download(() => button.click())).text, /precious = 1/);

  const asked = page.waitForEvent("dialog");
  await page.evaluate(() => void setTimeout(() => location.reload()));
  assert.equal((await asked).type(), "beforeunload");
  await (await asked).dismiss();

  await devTools.send("Storage.overrideQuotaForOrigin", { origin });
  await editor(notebook).fill("precious = 2");
  await notebook.saved();
  assert.equal(await page.getByRole("alert").textContent(), "");
});

test("with a blocked store the notebook runs, says so, and holds work while it is open", async (t) => {
  const block = () => {
    const get = () => {
      throw new DOMException("Access is denied", "SecurityError");
    };
    for (const name of ["indexedDB", "localStorage"]) Object.defineProperty(window, name, { get });
  };
  const notebook = await visit(t, { prepare: (context) => context.addInitScript(block) });
  assert.equal((await notebook.python("'precious'")).value, "'precious'");
  await notebook.notice("blocks storage (Access is denied)");
  await notebook.blank();
  await notebook.notice("Not saved: “Creating tensors”");
  await notebook.page.getByRole("link", { name: "Creating tensors" }).click();
  await notebook.page.locator(".value", { hasText: "precious" }).waitFor();
});

test("a tab does not call a notebook saved that another has deleted", async (t) => {
  const first = await visit(t);
  await first.blank();
  await editor(first).fill("mine = 1");
  await first.saved();
  const second = await first.tab();
  await second.menu("Delete notebook");
  await first.banner("Another tab has deleted this notebook").waitFor();
  assert.equal(await first.page.locator(".saved").textContent(), "Deleted");
  await editor(first).fill("mine = 2");
  await first.saved();
  await first.page.reload();
  await first.shows(["mine = 2"]);
});

test("a name is saved as it is typed, and a cut output says so after a reload", async (t) => {
  const notebook = await visit(t);
  const { page } = notebook;
  await notebook.blank();
  await notebook.python("for i in range(2000): print(i)");
  await page.getByLabel("Name of the notebook").fill("");
  await page.keyboard.type("week 2");
  await page.keyboard.press("Control+s");
  await notebook.saved();
  await page.reload();
  await notebook.named("week 2");
  assert.equal((await resultOf(page.locator(".cell").last())).clipped, true);
});

test("the cursor stays where it was when a tab takes up another's changes", async (t) => {
  const first = await visit(t);
  await editor(first).click();
  await first.page.keyboard.press("Control+End");
  const [original] = await first.sources();
  const second = await first.tab();
  await editor(second).fill(`# elsewhere\n${original}`);
  await second.saved();
  await first.comeBack();
  await first.page.getByText("# elsewhere").waitFor();
  await first.page.keyboard.type(" # here");
  assert.equal((await first.sources())[0], `# elsewhere\n${original} # here`);
});

test("a link opens the same copy on each visit, and a fresh one on request", async (t) => {
  const notebook = await visit(t);
  const code = deflateSync(ipynb("Shared", "theirs = 1")).toString("base64url");
  const link = `${notebook.url}#/shared/Gift/${code}`;
  await notebook.page.goto(link);
  await notebook.named("Gift");
  await editor(notebook).fill("mine = 1");
  await notebook.saved();
  const again = await notebook.tab(link);
  await again.notice("You have opened this link before");
  await again.shows(["mine = 1"]);
  assert.equal(await again.page.getByRole("link", { name: "Gift" }).count(), 1);
  await again.press("Open a fresh copy");
  await again.named("Gift (copy)");
  await again.shows(["theirs = 1"]);
});
