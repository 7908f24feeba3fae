// Two classes on one origin, whose teachers change their sites. No service worker helps.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Host, ipynb } from "./host.js";
import { NotebookPage } from "./notebook.js";

const host = new Host({ "Cache-Control": "max-age=3600" });
let notebook;
let page;
before(async () => {
  await host.start();
  for (const name of ["stats", "ml"]) {
    host.folder = `teach/${name}`;
    host.publish({ "week1.ipynb": ipynb(name, `${name} = 0`), "a.csv": "one", "b.csv": "two" });
  }
  notebook = await NotebookPage.open({ url: host.url, serviceWorkers: "block" });
  page = notebook.page;
});
after(async () => {
  await notebook?.close();
  host.remove();
});

const editor = (tab = notebook) => tab.page.locator(".card").first().getByRole("textbox");

async function read(path, tab = notebook) {
  await editor(tab).waitFor();
  const { value, error } = await tab.python(`open("${path}").read()`);
  await tab.page.getByLabel("Delete cell").last().click();
  await tab.saved();
  return value ?? error.split("\n").at(-1).split(":")[0];
}

test("each site keeps its own work", async () => {
  await editor().fill("homework = 1");
  await notebook.saved();
  const stats = await notebook.tab(new URL("../stats/", host.url).href);
  await stats.shows(["stats = 0"]);
  await editor(stats).fill("other = 1");
  await stats.menu("Reset to the original");
  await stats.shows(["stats = 0"]);
  await stats.saved();
  await stats.page.close();
  await page.reload();
  await notebook.shows(["homework = 1"]);
  assert.equal(await page.getByRole("note").count(), 0);
});

test("a download and a link still find the class's data", async () => {
  const { text } = await notebook.download();
  await notebook.menu("Share as a link…");
  const link = await page.getByLabel("Link", { exact: true }).inputValue();
  await notebook.press("Close");
  const tab = await notebook.tab(link);
  assert.equal(await read("a.csv", tab), "'one'");
  await tab.openFile("downloaded.ipynb", text);
  await tab.named("downloaded");
  assert.equal(await read("b.csv", tab), "'two'");
  await tab.page.close();
});

test("a reload shows new data, a new list, and that the notebook has changed", async () => {
  const corrected = ipynb("ml, corrected", "fixed = 0");
  host.publish({ "week1.ipynb": corrected, "week2.ipynb": ipynb("More", "2"), "a.csv": "new" });
  await page.reload();
  await page.getByRole("link", { name: "More", exact: true }).waitFor();
  await notebook.banner("Your teacher has changed this notebook").waitFor();
  assert.equal(await page.locator(".masthead strong").textContent(), "ml");
  assert.equal(await read("a.csv"), "'new'");

  await notebook.press("Open the new version");
  await notebook.notice("Your work on the earlier one is in “ml (copy)”");
  await notebook.shows(["fixed = 0"]);
  assert.equal(await page.getByRole("note").count(), 0);
  await editor().fill("fixed = 1");
  await page.getByRole("link", { name: "ml (copy)" }).click();
  await notebook.shows(["homework = 1"]);
  assert.equal(await read("a.csv"), "'new'");
});

test("work on a notebook that was renamed stays in reach", async () => {
  host.publish({ "week1.ipynb": null, "01.ipynb": ipynb("ml, corrected", "fixed = 0") });
  await page.goto(host.url);
  await notebook.shows(["fixed = 0"]);
  await notebook.press("Open that work");
  await notebook.shows(["fixed = 1"]);
  await notebook.banner("no longer has a notebook at this address").waitFor();
  assert.equal(await page.locator("#sidebar [aria-current]").textContent(), "ml, corrected");
});

test("a file that is missing or replaced by the front page is named, and can be tried again", async () => {
  for (const hasFallback of [false, true]) {
    host.hasFallback = hasFallback;
    await host.without("notebooks/a.csv", async () => {
      await page.reload();
      await editor().waitFor();
      const { stderr, error } = await notebook.python("open('a.csv')");
      assert.match(stderr, /Could not fetch the class's a.csv/);
      assert.match(error, /OSError: .*'a.csv'/);
    });
  }
  assert.equal(await read("a.csv"), "'new'");
});

test("a file of the reader's that hides one of the class's is pointed out", async () => {
  await notebook.drop({ "a.csv": "mine" });
  await notebook.banner("Code reads your own a.csv").waitFor();
  assert.equal(await read("a.csv"), "'mine'");
  await notebook.press("Use the class's");
  assert.equal(await read("a.csv"), "'new'");
  assert.deepEqual(notebook.pageErrors, []);
});
