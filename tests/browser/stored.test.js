// What a browser held after work with each format. Later releases must open these as they are.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { plant } from "./database.js";
import { visit } from "./notebook.js";

const fixture = (format) =>
  JSON.parse(readFileSync(new URL(`stored/format-${format}.json`, import.meta.url), "utf8"));

const inFormat1 = ({ entries, notebooks }) => ({
  name: "sampan",
  version: 1,
  keyPaths: { entries: "key" },
  stores: {
    entries: entries.map((entry) => [entry.key, entry]),
    notebooks: entries.map(({ key }) => [key, JSON.stringify(notebooks[key])]),
  },
});

const editor = ({ page }) => page.locator(".card").first().getByRole("textbox");

async function downloaded(notebook, { key, name }) {
  await notebook.page.goto(`${notebook.url}#/${key}`);
  await notebook.page.waitForFunction((name) => document.title.startsWith(name), name);
  return JSON.parse((await notebook.download()).text);
}

test("what format 1 stored opens whole", async (t) => {
  const [notebook, stored] = [await visit(t), fixture(1)];
  await plant(notebook, inFormat1(stored));
  for (const entry of stored.entries) {
    assert.deepEqual(await downloaded(notebook, entry), stored.notebooks[entry.key]);
    if (entry.key.startsWith("lesson/"))
      await notebook.page.getByText("of 3 exercises done").waitFor();
  }
  assert.equal(await notebook.page.getByLabel("Paddle 2").isChecked(), true);
  assert.deepEqual(await notebook.page.locator(".grid td").allTextContents(), ["4", "5"]);
});

test("what a tab of the earlier release saves later is taken up too, and replaces no work", async (t) => {
  const notebook = await visit(t);
  const saveInFormat1 = async (source) => {
    const entries = [{ format: 1, key: "own/1", name: "old", revision: source, savedAt: 0 }];
    const notebooks = { "own/1": { cells: [{ cell_type: "code", source }] } };
    await plant(notebook, inFormat1({ entries, notebooks }));
    await notebook.page.goto(`${notebook.url}#/own/1`);
  };
  for (const source of ["first", "second"]) {
    await saveInFormat1(source);
    await notebook.shows([source]);
  }
  await editor(notebook).fill("here");
  await notebook.saved();
  await saveInFormat1("there");
  await notebook.shows(["here"]);
  await notebook.page.getByRole("link", { name: "old (copy)" }).click();
  await notebook.shows(["there"]);
});

test("what format 2 stored opens whole", async (t) => {
  const [notebook, stored] = [await visit(t), fixture(2)];
  const entries = stored.stores.entries.map(([, entry]) => entry);
  await notebook.page.clock.setSystemTime(
    Math.max(...entries.map(({ savedAt }) => savedAt)) + 60_000,
  );
  await plant(notebook, stored);
  const texts = Object.fromEntries(stored.stores.notebooks);
  await notebook.page.goto(notebook.url);
  await notebook.restore("deleted");
  await notebook.named("deleted");
  for (const entry of entries.toSorted(
    (a, b) => (a.name === "我的笔记") - (b.name === "我的笔记"),
  )) {
    assert.deepEqual(await downloaded(notebook, entry), JSON.parse(texts[entry.key]));
    assert.equal(await notebook.banner("somebody else's").count(), entry.trusted ? 0 : 1);
  }
  const read = "import os\nopen('数据/a.csv').read(), os.listdir('empty')";
  assert.equal((await notebook.python(read)).value, "('new', [])");
  await notebook.restore("数据/a.csv");
  assert.equal((await notebook.python(read)).value, "('old', [])");
  await notebook.restore("draft = 1");
  await notebook.shows(["draft = 1"]);
});

test("what a later format stored is neither misread nor written over", async (t) => {
  const notebook = await visit(t);
  await plant(notebook, { name: "sampan /", version: 3, keyPaths: {}, stores: {} });
  await notebook.page.goto(notebook.url);
  await notebook.notice("a newer Sampan saved it");
  await editor(notebook).fill("mine = 1");
  await notebook.notice("Not saved");
});
