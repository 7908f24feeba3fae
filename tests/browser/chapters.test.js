// A course with chapters, whose notebooks share data, images and a package.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Host, ipynb } from "./host.js";
import { NotebookPage } from "./notebook.js";

const SQUARE = '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>';
const COURSE = {
  "第1章/a.ipynb": ipynb("First\n![square](../img/a.svg) [on](../numpy/b.html)", "1"),
  "第1章/index.md": "# Basics",
  "numpy/c.md": "---\nsampan: {dialect: 3}\n---\n# Third\n[back](../第1章/)\n```python\n3\n```",
  "numpy/b.ipynb": ipynb("Second\n[on](c.md) [data](../data/x.csv)", "2"),
  "data/x.csv": "1,2\n",
  "data/page.html": "<p>",
  "data/unread.bin": "12345",
  "img/a.svg": SQUARE,
  "book/__init__.py": "",
  "book/tools.py": "ANSWER = 42",
  "common/aid.py": "NAME = 'aid'",
  ...Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`more/${index}.md`, ""])),
};

const host = new Host();
let notebook;
let page;
before(async () => {
  host.publish(COURSE, "--paddle", "2");
  await host.start();
  const url = `${host.url}#/class/第1章/a.ipynb`;
  notebook = await NotebookPage.open({ url, serviceWorkers: "block" });
  page = notebook.page;
});
after(async () => {
  await notebook?.close();
  host.remove();
});

async function evaluate(code) {
  const { value, error } = await notebook.python(`import os, sys\n${code}`);
  return value ?? error;
}

const wasFetched = (name) => notebook.requests.some((url) => url.includes(name));

test("the whole tree can be listed, and a file is fetched only when it is opened", async () => {
  assert.equal(
    await evaluate("sorted(os.listdir('../data')), os.path.getsize('../data/x.csv')"),
    "(['page.html', 'unread.bin', 'x.csv'], 4)",
  );
  assert.equal(wasFetched("x.csv"), false);
  assert.equal(await evaluate("open('../data/x.csv').read()"), "'1,2\\n'");
  assert.equal(wasFetched("x.csv"), true);
  assert.equal((await notebook.javascript("readText('../data/page.html')")).value, "'<p>'");
  const image = page.getByRole("img", { name: "square" });
  assert.equal(await image.evaluate(({ naturalWidth }) => naturalWidth), 7);
});

test("modules come from the course's root, whose folders hide no package", async () => {
  assert.equal(await evaluate("from book import tools\ntools.ANSWER"), "42");
  assert.equal(await evaluate("import numpy\nint(numpy.arange(4).sum())"), "6");
  assert.equal(await evaluate("sys.path.append('../common')\nimport aid\naid.NAME"), "'aid'");
});

test("what code writes anywhere in the tree is saved, by its path from the notebook", async () => {
  await evaluate(`os.makedirs('../out/empty')
for path in ['../out/a.txt', '../data/x.csv', os.path.expanduser('~/here.txt')]:
    with open(path, 'a') as file: file.write('mine')`);
  await notebook.saved();
  await page.reload();
  assert.equal(
    await evaluate("[open(p).read() for p in ['../out/a.txt', '../data/x.csv', 'here.txt']]"),
    "['mine', '1,2\\nmine', 'mine']",
  );
  assert.equal(await evaluate("os.listdir('../out/empty')"), "[]");
  await notebook.press("Tensors and files");
  const listed = await page.locator(".files span").allTextContents();
  assert.deepEqual(listed, ["a.ipynb", "here.txt", "index.md", "../data/x.csv", "../out/a.txt"]);
  assert.equal(wasFetched("unread.bin"), false);
  await page.getByText("In the course's other folders").click();
  const { text } = await notebook.download(() => notebook.press("Download ../data/unread.bin"));
  assert.equal(text, "12345");
});

test("a downloaded copy has the same tree in its sandbox", async () => {
  const { text } = await notebook.download();
  const tab = await notebook.tab();
  await tab.openFile("theirs.ipynb", text);
  await tab.named("theirs");
  const { value } = await tab.python(
    "import book, js\njs.origin, open('../data/page.html').read()",
  );
  assert.equal(value, "('null', '<p>')");
  await tab.page.close();
});

test("links open the course's pages, in its dialect unless they have their own", async () => {
  const follow = async (name, heading) => {
    await page.locator(".prose").getByRole("link", { name, exact: true }).click();
    await page.getByRole("heading", { name: heading }).waitFor();
    return page.getByLabel("Paddle 2").isChecked();
  };
  assert.equal(await follow("on", "Second"), true);
  const data = await page.getByRole("link", { name: "data" }).getAttribute("href");
  assert.equal(data, `${host.url}notebooks/data/x.csv`);
  assert.equal(await follow("on", "Third"), false);
  await notebook.shows(["3"]);
  assert.equal(await follow("back", "Basics"), true);
});

test("the sidebar opens the current chapter, and folds when asked", async () => {
  await page.reload();
  const chapters = page.locator("#sidebar > ul").first();
  const shown = () => chapters.getByRole("link").allTextContents();
  await chapters.waitFor();
  assert.deepEqual(await shown(), ["Basics", "First"]);
  await chapters.getByRole("button", { name: "Pages of Basics", expanded: true }).click();
  await chapters.getByRole("button", { name: "numpy", expanded: false }).press("Enter");
  assert.deepEqual(await shown(), ["Second", "Third", "Basics"]);
});

test("dropped Markdown opens if it has code, and is otherwise a file", async () => {
  await notebook.drop({ "notes.md": "# Notes" });
  await notebook.notice("Added notes.md");
  await notebook.drop({ "课.MD": "\uFEFF# A\r\n```{code-cell}\r\n4\r\n```\r\n" });
  await notebook.named("课");
  await notebook.shows(["4"]);
  assert.deepEqual(notebook.pageErrors, []);
});
