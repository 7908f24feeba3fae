import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { NotebookPage, resultOf } from "./notebook.js";

let notebook;
let page;
before(async () => {
  notebook = await NotebookPage.open();
  page = notebook.page;
  await notebook.blank();
});
after(() => notebook.close());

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

test("Markdown is rendered with its formulas, and can be edited again", async () => {
  const cell = await notebook.start("Markdown", "**bold** $a_1 * b_2 * c$");
  assert.equal(await cell.locator("strong").textContent(), "bold");
  await cell.locator("math").waitFor();
  assert.equal(await cell.locator("msub").count(), 2);
  await cell.dblclick();
  assert.match(await cell.getByRole("textbox").textContent(), /^\*\*bold/);
});

test("formulas are found as Jupyter finds them, and set in KaTeX's fonts", async () => {
  const source = [
    "So $$y$$. And $ a*b $, **$c*d$** or $e$$f$.",
    "Next\n$$\ng\n= h\n- i\n$$\nends it.",
    "\\begin{align}j &= k \\\\ l &= m\\end{align}",
    "| norm |\n|---|\n| $|n|$ |",
    "> $$o\n> + p$$",
    "<center>$q<r$</center>",
    "From $5 to $10, \\$s\\$, `$t$` and `$u`.",
    "    echo $v $w",
    "[link](https://example.com/$x$)",
  ].join("\n\n");
  const cell = await notebook.start("Markdown", source);
  await cell.locator(".katex").first().waitFor();
  assert.deepEqual(await cell.locator("annotation").allTextContents(), [
    ...["y", " a*b ", "c*d", "e", "f", "\ng\n= h\n- i\n"],
    ...["\\begin{align}j &= k \\\\ l &= m\\end{align}", "|n|", "o\n+ p", "q<r"],
  ]);
  assert.equal(await cell.locator(".katex-display").count(), 4);
  assert.equal(await cell.locator(".katex-error, em, li").count(), 0);
  assert.equal(await cell.locator("strong .katex").count(), 1);
  await cell.getByText("From $5 to $10, $s$, $t$ and $u.").waitFor();
  assert.equal(await cell.locator(".prose pre").textContent(), "echo $v $w\n");
  assert.equal(await cell.getByRole("link").getAttribute("href"), "https://example.com/$x$");
  await page.waitForFunction(() =>
    [...document.fonts].some(
      ({ family, status }) => family === "KaTeX_Math" && status === "loaded",
    ),
  );
});

test("Run All ends at the first error", async () => {
  const { count } = await resultOf(page.locator(".card").nth(1));
  await page.locator(".card").first().getByRole("textbox").fill("1 / 0");
  await notebook.press("Run All");
  assert.match((await resultOf(page.locator(".card").first())).error, /ZeroDivisionError/);
  assert.equal((await resultOf(page.locator(".card").nth(1))).count, count);
});

test("Restart forgets the variables of both languages", async () => {
  await notebook.python("gone = 1");
  await notebook.javascript("const gone = 1");
  await notebook.press("Restart");
  assert.match((await notebook.python("gone")).error, /NameError/);
  assert.match((await notebook.javascript("gone")).error, /^ReferenceError/);
  assert.deepEqual(notebook.pageErrors, []);
});

test("Jupyter's keys add, move and delete cells, and undo each step", async () => {
  await notebook.blank();
  const keys = async (...all) => {
    for (const key of all) await page.keyboard.press(key);
    return (await notebook.sources()).join(" ");
  };
  assert.equal(await keys("1", "Escape", "b", "2", "Escape", "a", "3", "Escape"), "1 3 2");
  assert.equal(await keys("Control+Shift+ArrowUp"), "3 1 2");
  assert.equal(await keys("j", "d", "d"), "3 2");
  assert.equal(await keys("z"), "3 1 2");
  assert.equal(await keys("z"), "1 3 2");
  assert.equal(await keys("Shift+Z"), "3 1 2");
});

test("Tab completes the names of live variables, and a call shows its parameters", async () => {
  await notebook.python("import paddle\nweights = paddle.ones([2])");
  const cell = await notebook.add("Python", "");
  const complete = async (typed, wanted) => {
    await page.keyboard.type(typed);
    if (!typed.includes(".")) await page.keyboard.press("Tab");
    await page.getByRole("option", { name: wanted }).first().waitFor();
    await page.keyboard.press("Tab");
  };
  await complete("weig", "weights");
  await complete(".transp", "transpose");
  assert.equal(await cell.getByRole("textbox").textContent(), "weights.transpose");
  await page.keyboard.type("(");
  assert.match(await page.locator(".signature code").textContent(), /^transpose\(perm/);

  await page.keyboard.press("Escape");
  await page.locator(".signature").waitFor({ state: "detached" });
  await page.keyboard.type("[0]).");
  await page.getByRole("option", { name: "abs", exact: true }).waitFor();
  await notebook.add("JavaScript", "");
  await complete("sp.nn.Lin", "Linear");
});

test("a run's output comes into view", async () => {
  const cell = await notebook.add("Python", `${"\n".repeat(40)}print("a\\n" * 10)`);
  await cell.evaluate((element) => element.scrollIntoView());
  await page.keyboard.press("Control+Enter");
  await resultOf(cell);
  const { y, height } = await cell.locator(".printed").boundingBox();
  assert.ok(y > 0 && y + height <= page.viewportSize().height);
});

test("the list of tensors has each one's memory, and follows the variables", async () => {
  await notebook.blank();
  await notebook.press("Tensors and files");
  await notebook.python("import paddle\na = paddle.ones([256, 4])\nb = paddle.arange(3)");
  const row = (name) => page.locator("table.tensors tbody tr", { hasText: new RegExp(`^${name}`) });
  const described = async (name) => {
    await row(name).waitFor();
    return row(name).locator("td").allTextContents();
  };
  assert.deepEqual(await described("a"), ["a", "[256, 4]", "float32", "4 KB"]);
  assert.deepEqual(await described("b"), ["b", "[3]", "int64", "24 B"]);
  await notebook.python("del a");
  await row("a").waitFor({ state: "detached" });
});

test("the dialect is switched for this notebook alone, and saved with it", async () => {
  const shape = async () =>
    (await notebook.python("import paddle\nlist(paddle.ones([3]).sum().shape)")).value;
  await page.getByLabel("Paddle 2").check();
  assert.equal(await shape(), "[1]");
  await notebook.saved();
  await page.reload();
  assert.equal(await shape(), "[1]");
  await notebook.blank();
  assert.equal(await shape(), "[]");
  assert.deepEqual(notebook.pageErrors, []);
});

test("cells are cut, copied and pasted, also into another notebook and tab", async () => {
  const { keyboard } = page;
  await (await notebook.blank()).getByRole("textbox").fill("first");
  await notebook.python("6 * 7");
  await page.locator(".cell").last().focus();
  await keyboard.press("x");
  await notebook.shows(["first"]);
  await keyboard.press("Shift+V");
  await notebook.shows(["6 * 7", "first"]);
  assert.equal((await resultOf(page.locator(".cell").first())).value, "42");
  await keyboard.press("z");
  await keyboard.press("z");
  await notebook.shows(["first", "6 * 7"]);

  const other = await notebook.tab();
  const target = await other.blank();
  await other.shows([""]);
  await page.locator(".cell").first().press("c");
  await keyboard.press("v");
  await keyboard.press("v");
  await notebook.shows(["first", "first", "first", "6 * 7"]);
  await target.press("v");
  await other.shows(["", "first"]);
  await other.page.close();
});
