import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { NotebookPage, resultOf } from "./notebook.js";

/** What a browser held after a session with each format. Later releases must open these as they are. */
const STORED = JSON.parse(readFileSync(new URL("stored/format-1.json", import.meta.url), "utf8"));

async function visit(t, options) {
  const notebook = await NotebookPage.open(options);
  t.after(() => notebook.close());
  return notebook;
}

const editor = ({ page }) => page.locator(".card").first().getByRole("textbox");

/** Writes the store as the release with format 1 did, from a page that does not use it. */
async function plant({ page, url }, { entries, notebooks }) {
  await page.goto(`${url}icon.svg`);
  await page.evaluate(
    async ([entries, notebooks]) => {
      const settled = (request) =>
        new Promise((resolve, reject) =>
          Object.assign(request, { onsuccess: resolve, onerror: reject }),
        );
      await settled(indexedDB.deleteDatabase("sampan"));
      const opening = indexedDB.open("sampan", 1);
      opening.onupgradeneeded = ({ target: { result } }) => {
        const listed = result.createObjectStore("entries", { keyPath: "key" });
        const texts = result.createObjectStore("notebooks");
        for (const entry of entries) {
          listed.put(entry);
          texts.put(JSON.stringify(notebooks[entry.key]), entry.key);
        }
      };
      await settled(opening);
      opening.result.close();
    },
    [entries, notebooks],
  );
}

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
  await first.page.evaluate(() => dispatchEvent(new Event("focus")));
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
  await notebook.page.getByRole("link", { name: "Creating tensors" }).click();
  await notebook.page.locator(".value", { hasText: "precious" }).waitFor();
});

test("what format 1 stored opens whole", async (t) => {
  const notebook = await visit(t);
  await plant(notebook, STORED);
  for (const { key, name } of STORED.entries) {
    await notebook.page.goto(`${notebook.url}#/${key}`);
    await notebook.page.waitForFunction((name) => document.title.startsWith(name), name);
    assert.deepEqual(JSON.parse((await notebook.download()).text), STORED.notebooks[key]);
  }
  assert.equal(await notebook.page.getByLabel("Paddle 2").isChecked(), true);
  assert.deepEqual(await notebook.page.locator(".grid td").allTextContents(), ["4", "5"]);
});

test("what a later format stored is neither misread nor written over", async (t) => {
  const notebook = await visit(t);
  const key = "lesson/creating";
  const later = { format: 2, key, name: "", revision: "later", savedAt: 0 };
  await plant(notebook, { entries: [later], notebooks: { [key]: "unknown" } });
  await notebook.page.goto(notebook.url);
  await notebook.notice("a newer Sampan saved it");
  await editor(notebook).fill("mine = 1");
  await notebook.saved();
  assert.match(notebook.page.url(), /#\/own\//);
  await (await notebook.tab(notebook.url)).notice("a newer Sampan saved it");
});
