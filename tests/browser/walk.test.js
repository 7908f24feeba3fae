// A seeded random walk over two tabs, after which all that the page called saved has to be there.
import assert from "node:assert/strict";
import { test } from "node:test";
import { dump } from "./database.js";
import { visit } from "./notebook.js";

const STEPS = 500;
/** Each text and file that the walk writes is a mark like this, which no other step repeats. */
const MARK = /m\d+m/g;

function seeded(seed) {
  let state = seed;
  return (count) => {
    state = (state * 48271) % 2147483647;
    return state % count;
  };
}

/** The marks in notebooks, files and versions that the page lists, whether deleted or not. */
function reachable({ entries, notebooks, files, versions, contents }) {
  const held = new Map([...notebooks, ...contents].map(([key, value]) => [`${key}`, value]));
  const keys = entries.map(([key]) => key);
  const parts = [...files, ...versions].filter(([[key]]) => keys.includes(key));
  const all = [...keys, ...parts.map(([, { key, id }]) => `${key},${id}`)].map((key) =>
    held.get(key),
  );
  const marksIn = (texts) => new Set(texts.join("\n").match(MARK));
  const cells = all.filter((x) => typeof x === "string").flatMap((x) => JSON.parse(x).cells);
  return {
    texts: marksIn(cells.map(({ source }) => source.join(""))),
    files: marksIn(all.map(({ blob }) => blob)),
  };
}

test(`${STEPS} random steps in two tabs lose nothing that was called saved`, async (t) => {
  const random = seeded(Number(process.env.SAMPAN_SEED ?? 1));
  const pick = (items) => items[random(items.length)];
  const first = await visit(t);
  await first.blank();
  await first.saved();
  const tabs = [first, await first.tab()];
  const saved = { texts: new Set(), files: new Set() };
  /** For each tab, the latest contents that it has given each file. */
  const written = [new Map(), new Map()];
  const errors = [];
  let [turn, step] = [0, 0];

  const watch = ({ page }) =>
    page.on("dialog", (dialog) => dialog.accept()).on("pageerror", (x) => errors.push(x));
  tabs.forEach(watch);
  const mark = () => `m${step}m`;
  const inOwnNotebook = ({ page }) => page.getByLabel("Name of the notebook").count();

  /** One of the first cells, as a lesson's later ones take long to reach. */
  async function editor(tab) {
    const editors = tab.page.locator(".card .cm-content");
    if ((await editors.count()) === 0) await tab.add("Python", "");
    return editors.nth(random(Math.min(await editors.count(), 3)));
  }
  async function ifEnabled(tab, name) {
    await tab.press("File");
    const item = tab.page.locator("#file-menu").getByRole("button", { name, exact: true });
    await ((await item.isEnabled()) ? item.click() : tab.page.keyboard.press("Escape"));
  }
  const fileName = () => `${pick(["a", "b"])}.txt`;

  /** Each with its weight. */
  const actions = {
    type: [
      8,
      async (tab) => {
        await (await editor(tab)).focus();
        await tab.page.keyboard.press("Control+End");
        await tab.page.keyboard.insertText(` # ${mark()}`);
      },
    ],
    typeOver: [5, async (tab) => (await editor(tab)).fill(`# ${mark()}`)],
    addCell: [3, (tab) => tab.add("Python", `# ${mark()}`)],
    undoTyping: [2, async (tab) => (await editor(tab)).press("Control+z")],
    run: [2, async (tab) => (await editor(tab)).press("Control+Enter")],
    async writeFile(tab) {
      const name = fileName();
      await (await editor(tab)).fill(`open("${name}", "w").write("m" + "${step}" + "m")`);
      await tab.page.keyboard.press("Control+Enter");
      await tab.page.locator(".card:focus-within[data-state=idle]").waitFor();
      written[turn].set(name, mark());
    },
    dropFile: [
      3,
      async (tab) => {
        const name = fileName();
        await tab.drop({ [name]: mark() });
        await tab.notice(`Added ${name}`);
        await tab.page.locator(".notice", { hasText: "Added" }).getByLabel("Dismiss").click();
        written[turn].set(name, mark());
      },
    ],
    deleteCell: [
      3,
      async (tab) => {
        await (await editor(tab)).press("Escape");
        await tab.page.keyboard.type("dd");
      },
    ],
    undo: [3, (tab) => ifEnabled(tab, "Undo")],
    redo: (tab) => ifEnabled(tab, "Redo"),
    resetOrDelete: [
      2,
      async (tab) => {
        const isOwn = await inOwnNotebook(tab);
        await tab.menu(isOwn ? "Delete notebook" : "Reset to the original");
        await tab.notice(isOwn ? "Deleted" : "as it first was");
      },
    ],
    async restore(tab) {
      await tab.menu("History…");
      await tab.page.getByRole("dialog").waitFor();
      const buttons = await tab.page.locator(".history button").all();
      await (buttons.length > 0 ? pick(buttons).click() : tab.press("Close"));
      await tab.page.waitForTimeout(200);
    },
    create: (tab) => tab.blank(),
    async joinOther(tab) {
      await tab.page.goto(tabs[1 - turn].page.url());
      await tab.page.waitForTimeout(200);
    },
    switchTab: [
      4,
      async () => {
        turn = 1 - turn;
        // Two windows side by side can both be worked in before either hears of the other.
        if (random(4) > 0) await tabs[turn].comeBack();
      },
    ],
    async leave(tab) {
      if (random(2) > 0) return tab.page.reload();
      const address = tab.page.url();
      await tab.page.close();
      tabs[turn] = await tabs[1 - turn].tab(address);
      watch(tabs[turn]);
    },
  };
  const weighted = Object.entries(actions).flatMap(([name, x]) =>
    Array.isArray(x) ? Array(x[0]).fill([name, x[1]]) : [[name, x]],
  );

  /** Notes what a tab shows at a moment when it says that all is saved. */
  async function look(index) {
    const { label, text } = await tabs[index].page.evaluate(() => ({
      label: document.querySelector(".saved").textContent,
      text: Array.from(document.querySelectorAll(".cm-content"), (x) => x.textContent).join("\n"),
    }));
    if (label !== "Saved in this browser") return;
    for (const found of text.match(MARK) ?? []) saved.texts.add(found);
    for (const contents of written[index].values()) saved.files.add(contents);
  }

  for (; step < STEPS; step++) {
    const [name, act] = pick(weighted);
    if (name === "leave") written[turn].clear();
    // A tab in the background draws seldom, and each click waits for two frames.
    await tabs[turn].page.bringToFront();
    await act(tabs[turn]);
    const { page } = tabs[turn];
    await page.locator(".saved").waitFor({ state: "attached" });
    // Most steps follow one another before the page has saved.
    if (random(3) === 0)
      await page.locator(".saved", { hasNotText: "Saving" }).waitFor({ state: "attached" });
    await look(turn);
  }

  const found = reachable(await dump(tabs[0].page));
  t.diagnostic(`${saved.texts.size} texts and ${saved.files.size} files were called saved`);
  for (const [kind, least] of [
    ["texts", 80],
    ["files", 20],
  ]) {
    assert.ok(saved[kind].size >= least, `only ${saved[kind].size} ${kind} were called saved`);
    assert.deepEqual(
      [...saved[kind]].filter((one) => !found[kind].has(one)),
      [],
      `lost ${kind}`,
    );
  }
  assert.deepEqual(errors, []);
});
