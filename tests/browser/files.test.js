// Notebooks and data on their way in and out.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, before, test } from "node:test";
import { NotebookPage, resultOf } from "./notebook.js";

const DOT = "R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==";

/** Runs Python with `nbformat` imported, and returns what it prints. */
const jupyter = (code, input) =>
  execFileSync(
    process.env.SAMPAN_JUPYTER_PYTHON,
    ["-X", "utf8", "-W", "error", "-c", `import json, sys, nbformat\n${code}`],
    { input, encoding: "utf8" },
  );

/** Validates the text as it is, since reading would mend some faults, and then reads it. */
function accepted(text) {
  const code = `text = sys.stdin.read()
nbformat.validate(json.loads(text))
print(json.dumps(nbformat.reads(text, 4)))`;
  return JSON.parse(jupyter(code, text));
}

const fromJupyter = () =>
  jupyter(`from nbformat.v4 import *
print(writes(new_notebook(metadata={"authors": [{"name": "李"}], "tool": {"x": [1]}}, cells=[
    new_markdown_cell("# 标题\\n![dot](attachment:a.gif)", attachments={"a.gif": {"image/gif": "${DOT}"}}),
    new_raw_cell("as it is", metadata={"format": "text/plain"}),
    new_code_cell("print(1)\\n2", execution_count=7, metadata={"tags": ["slow"]}, outputs=[
        new_output("stream", text="1\\n"),
        new_output("display_data", {"application/x-other+json": {"a": 1}}, metadata={"b": 2}),
        new_output("execute_result", {"text/plain": "2"}, execution_count=7),
    ]),
])))`);

let notebook;
let page;
before(async () => {
  notebook = await NotebookPage.open();
  page = notebook.page;
});
after(() => notebook.close());

test("Jupyter accepts a lesson with every kind of cell and output", async () => {
  await notebook.start("Markdown", "# 标题");
  await notebook.javascript("console.error('a'); plot('b', 1, 2); 3");
  await notebook.python(`import paddle
for i in progress(range(2)): print(i)
show_images(paddle.eye(2))
paddle.to_tensor([float("nan"), float("inf")])`);
  await notebook.python("1 / 0");
  const { name, text } = await notebook.download();
  assert.equal(name, "Creating tensors.ipynb");
  const [, script, pictures, failing] = accepted(text).cells.slice(-4);
  assert.match(script.source, /^%%javascript\n/);
  assert.match(pictures.outputs.at(-1).data["text/plain"], /^Tensor\(shape=\[2\]/);
  assert.equal(failing.outputs[0].ename, "ZeroDivisionError");

  await notebook.openFile("again.ipynb", text);
  await notebook.named("again");
  assert.equal((await notebook.download()).text, text);
});

test("Jupyter's notebook comes back with all that Sampan does not use", async () => {
  const text = fromJupyter();
  await notebook.openFile("theirs.ipynb", text);
  await notebook.named("theirs");
  assert.equal(await page.getByAltText("dot").getAttribute("src"), `data:image/gif;base64,${DOT}`);
  await notebook.saved();
  await page.reload();
  const [theirs, ours] = [text, (await notebook.download()).text].map(accepted);
  assert.deepEqual(ours.cells, theirs.cells);
  assert.deepEqual({ ...ours.metadata, ...theirs.metadata }, ours.metadata);
});

test("a notebook opens as Windows saves it, and as an older Jupyter wrote it", async () => {
  const cells = [{ cell_type: "code", source: ["a = 1\r\n", "a"], metadata: {}, outputs: [] }];
  const older = JSON.stringify({ cells, metadata: {}, nbformat: 4, nbformat_minor: 0 }, null, 1);
  await notebook.openFile("旧 1.IPYNB", `\uFEFF${older.replaceAll("\n", "\r\n")}`);
  await notebook.named("旧 1");
  assert.equal(accepted((await notebook.download()).text).cells[0].source, "a = 1\na");
});

test("a Python file opens with a cell for each mark", async () => {
  await notebook.openFile("script.py", "a = 1\r\n\r\n# %% [markdown]\r\n# # Part\r\n# %%\r\na\r\n");
  await page.getByRole("heading", { name: "Part" }).waitFor();
  assert.deepEqual(await notebook.sources(), ["a = 1", "a"]);
});

test("a file that is no notebook gets its reason, and the open one stays", async () => {
  const before = await notebook.sources();
  for (const [name, contents, reason] of [
    ["cut.ipynb", '{"cells": [', "not complete JSON"],
    ["empty.ipynb", "", "not complete JSON"],
    ["list.ipynb", "[]", '"cells" is missing'],
    ["odd.ipynb", '{"cells": [{"cell_type": 1}]}', '"cells.0.cell_type" is missing or wrong'],
    ["old.ipynb", '{"nbformat": 3, "worksheets": []}', "format 3"],
    ["gbk.py", [0x23, 0xd5, 0xc5, 0xc1, 0xbf], "not text in UTF-8"],
    ["notes.txt", "a", "only .ipynb, .md and .py"],
  ]) {
    await notebook.openFile(name, contents);
    assert.ok((await notebook.notice(`Could not open ${name}`)).includes(reason), name);
  }
  assert.deepEqual(await notebook.sources(), before);
});

test("code reads a dropped file, also after Restart, and what it writes can be downloaded", async () => {
  await notebook.blank();
  await notebook.drop({ "房价 1.csv": "3,4" });
  await notebook.notice("Added 房价 1.csv");
  assert.deepEqual(await notebook.sources(), [""]);
  await notebook.press("Restart");
  await notebook.python("with open('结果.txt', 'w') as f: f.write(open('房价 1.csv').read() * 2)");
  await notebook.press("Tensors and files");
  assert.deepEqual(await notebook.download(() => notebook.press("Download 结果.txt")), {
    name: "结果.txt",
    text: "3,43,4",
  });
});

test("a notebook that is dropped with a module can import it", async () => {
  await notebook.drop({ "work.ipynb": fromJupyter(), "mine.py": "ANSWER = 42" });
  await notebook.notice("Added mine.py");
  await notebook.named("work");
  assert.equal((await notebook.python("import mine\nmine.ANSWER")).value, "42");
});

test("a link carries the cells and the dialect to another browser, and runs nothing", async (t) => {
  await notebook.openFile("张量 50%.py", "print('你好')");
  await notebook.named("张量 50%");
  await page.getByLabel("Paddle 2").check();
  await notebook.python("6 * 7");
  await notebook.menu("Share as a link…");
  const url = await page.getByLabel("Link", { exact: true }).inputValue();

  const other = await NotebookPage.open({ url });
  t.after(() => other.close());
  await other.named("张量 50%");
  await other.notice("None of it has run");
  await other.status("Ready");
  assert.deepEqual(await other.sources(), ["print('你好')", "6 * 7"]);
  assert.equal(await other.page.getByLabel("Paddle 2").isChecked(), true);
  for (const cell of await other.page.locator(".cell").all()) {
    assert.equal((await resultOf(cell)).count, "");
  }

  await other.page.goto(url.slice(0, -10));
  await other.notice("incomplete or damaged");
  assert.deepEqual([notebook.pageErrors, other.pageErrors], [[], []]);
});
