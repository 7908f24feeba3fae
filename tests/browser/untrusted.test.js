// Other people's notebooks.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { deflateSync } from "node:zlib";
import { Host } from "./host.js";
import { NotebookPage, printed, resultOf } from "./notebook.js";

const MB = 2 ** 20;
const ACT = "window.acted = true";

/** Another origin, which the page must not call on. */
const elsewhere = new Host();
let notebook;
let page;
before(async () => {
  await elsewhere.start();
  notebook = await NotebookPage.open();
  page = notebook.page;
});
after(async () => {
  await notebook.close();
  elsewhere.remove();
});

async function open(name, cells) {
  await notebook.openFile(`${name}.ipynb`, JSON.stringify({ cells }));
  await notebook.named(name);
}

const showing = (...outputs) => ({ cell_type: "code", source: "", outputs });
const display = (data) => ({ output_type: "display_data", data });

test("nothing runs on opening", async () => {
  await open("code", [
    { cell_type: "code", source: "ran = True", execution_count: 1 },
    { cell_type: "code", source: "%%javascript\nglobalThis.ran = true" },
  ]);
  assert.match((await notebook.python("ran")).error, /NameError/);
  assert.equal((await notebook.javascript("typeof ran")).value, "'undefined'");
});

test("its code can reach neither the store nor the site's copy until it is trusted", async () => {
  const reach = `const attempt = async (act) => { try { await act(); return "yes" } catch { return "no" } };
[await attempt(() => indexedDB.open("probe")), await attempt(() => caches.keys()),
  await attempt(() => navigator.storage.getDirectory())].join()`;
  await open("stranger", [{ cell_type: "code", source: "" }]);
  await notebook.banner("may be somebody else's").waitFor();
  assert.equal((await notebook.javascript(reach)).value, "'no,no,no'");
  assert.match(
    (await notebook.python("import js\njs.indexedDB.open('probe')")).error,
    /SecurityError/,
  );

  const cell = await notebook.start(
    "Python",
    "import paddle\npaddle.save(paddle.ones([3]), 'w.pdparams')\nprint('busy')\nwhile True: pass",
  );
  await printed(cell, "busy");
  await notebook.press("Stop");
  assert.match((await resultOf(cell)).error, /KeyboardInterrupt/);
  await notebook.saved();
  await page.reload();
  const load = "import paddle\npaddle.load('w.pdparams').tolist()";
  assert.equal((await notebook.python(load)).value, "[1.0, 1.0, 1.0]");
  assert.equal((await notebook.javascript(reach)).value, "'no,no,no'");

  await notebook.press("Trust it and restart");
  assert.equal((await notebook.javascript(reach)).value, "'yes,yes,yes'");
  await notebook.saved();
  await page.reload();
  assert.equal((await notebook.javascript(reach)).value, "'yes,yes,yes'");
  await open("another", []);
  assert.equal((await notebook.javascript(reach)).value, "'no,no,no'");
});

test("Markdown and stored outputs keep their text, and lose whatever acts", async () => {
  const html = `<b>kept</b><script>${ACT}</script><img src="missing" onerror="${ACT}">
<a href="javascript:${ACT}">link</a><svg onload="${ACT}"></svg><iframe srcdoc="a"></iframe>
<style>* { display: none }</style><p style="position: fixed" class="notice" id="sidebar">a</p>
<form action="${elsewhere.url}"><input><button>Send</button></form><img src="${elsewhere.url}">
<meta http-equiv="refresh" content="0;url=${elsewhere.url}"><base href="${elsewhere.url}">`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" onload="${ACT}"><image href="${elsewhere.url}"/></svg>`;
  await open("markup", [
    {
      cell_type: "markdown",
      source: `${html}\n\n[link](javascript:f()) $\\href{javascript:f()}{a}$`,
    },
    showing(display({ "text/html": html }), display({ "text/markdown": html })),
    showing(display({ "image/svg+xml": svg }), display({ "application/javascript": ACT })),
  ]);
  await page.locator(".prose .katex").waitFor();
  assert.deepEqual(await page.locator(".prose b").allTextContents(), ["kept", "kept", "kept"]);
  const acting = `script, style, iframe, form, input, button, meta, base, svg, [onerror], [style]:not(.katex *),
    .notice, [id], [href^=javascript]`;
  assert.equal(await page.locator(".prose").locator(acting).count(), 0);
  await page.waitForFunction(() => [...document.images].every(({ complete }) => complete));
  assert.equal(await page.evaluate(() => window.acted), undefined);
  assert.deepEqual(
    notebook.requests.filter((url) => url.startsWith(elsewhere.url)),
    [],
  );
});

test("stored text stays text, wherever it shows", async () => {
  const text = "<b>text</b>";
  await open("<i>name", [
    showing({ output_type: "stream", text }, display({ "text/plain": text })),
    showing({ output_type: "error", traceback: [`\x1b[31m${text}\x1b[0m`] }),
  ]);
  assert.deepEqual(await page.locator(".output pre").allTextContents(), [text, text, text]);
  await page.getByRole("link", { name: "<i>name" }).waitFor();
});

test("a stored picture that makes no sense gives way to its text", async () => {
  await notebook.blank();
  await notebook.python("import paddle\npaddle.ones([2, 2]) + 1");
  const [stored] = JSON.parse((await notebook.download()).text).cells.at(-1).outputs;
  const [type, picture] = Object.entries(stored.data).find(([type]) => type.includes("sampan"));
  const shapes = [[-1], [0.5], "2", Array(1000).fill(2)];
  const broken = [null, { kind: "graph", nodes: [{ inputs: [9] }] }];
  broken.push(...shapes.map((shape) => ({ ...picture, grid: { ...picture.grid, shape } })));
  await open(
    "pictures",
    broken.map((value) => showing(display({ "text/plain": "plain", [type]: value }))),
  );
  assert.equal(await page.locator(".value:visible", { hasText: "plain" }).count(), broken.length);
});

test("a file above 50 MB is refused without being read", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "sampan-large-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const path = join(folder, "large.ipynb");
  writeFileSync(path, "");
  truncateSync(path, 50 * MB + 1);
  await page.evaluate(() => {
    for (const read of ["arrayBuffer", "text", "stream"]) File.prototype[read] = undefined;
  });
  await notebook.openFile(path);
  assert.match(await notebook.notice("large.ipynb"), /larger than the limit of 50 MB/);
  await page.reload();
});

test("so are a link that inflates past that, and too many cells", async () => {
  const code = deflateSync(Buffer.alloc(200 * MB, " ")).toString("base64url");
  await page.goto(`${notebook.url}#/shared/small/${code}`);
  assert.match(await notebook.notice("the link"), /larger than the limit of 50 MB/);
  await notebook.openFile("many.py", "# %%\n1\n".repeat(2001));
  assert.match(await notebook.notice("many.py"), /2,001 cells, and the limit is 2,000/);
});

test("the page answers while a cell prints a million lines, and keeps their end", async () => {
  await notebook.blank();
  const cell = await notebook.start(
    "Python",
    "for i in range(1_000_000): print(i)\nwhile True: pass",
  );
  await printed(cell, "0");
  await notebook.add("Python", "typed meanwhile");
  await printed(cell, "999998\n999999");
  await notebook.press("Stop");
  assert.equal((await resultOf(cell)).printed.split("\n").length, 1001);
});

test("a million stored lines are clipped too", async () => {
  const text = Array.from({ length: 1_000_000 }, (_, line) => `${line}\n`);
  await open("long", [showing({ output_type: "stream", text })]);
  const result = await resultOf(page.locator(".cell"));
  assert.deepEqual([result.clipped, result.printed], [true, text.slice(-1000).join("")]);
  assert.deepEqual(notebook.pageErrors, []);
});
