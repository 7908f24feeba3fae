// The working folder.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, before, test } from "node:test";
import { BlobWriter, TextReader, ZipWriter } from "@zip.js/zip.js";
import { ipynb } from "./host.js";
import { NotebookPage, printed, visit } from "./notebook.js";

const disk = mkdtempSync(join(tmpdir(), "sampan-dropped-"));
let notebook;
let page;
before(async () => {
  notebook = await NotebookPage.open();
  page = notebook.page;
  await notebook.blank();
});
after(async () => {
  await notebook.close();
  rmSync(disk, { recursive: true });
});

const evaluate = async (source) => {
  const { value, error } = await notebook.python(source);
  return error ?? value;
};
const read = (path) => evaluate(`open(${JSON.stringify(path)}).read()`);

function onDisk(path, contents) {
  mkdirSync(dirname(join(disk, path)), { recursive: true });
  writeFileSync(join(disk, path), contents);
  return join(disk, path);
}

async function zip(files, options) {
  const writer = new ZipWriter(new BlobWriter(), { useWebWorkers: false, ...options });
  for (const [name, text] of Object.entries(files)) await writer.add(name, new TextReader(text));
  return (await writer.close()).arrayBuffer();
}

test("what is dropped or written outlasts a reload, Restart and another notebook", async () => {
  await notebook.drop({ "a.csv": "1,2", "net.pdparams": "old", "gone.txt": "x" });
  await evaluate(`import os, paddle
paddle.save({"w": paddle.ones([2])}, "net.pdparams")
os.remove("gone.txt")
os.makedirs("out/empty")`);
  const address = page.url();
  const state = `import os, paddle
open("a.csv").read(), paddle.load("net.pdparams")["w"].tolist(), sorted(os.listdir()), os.listdir("out")`;
  for (const leave of [
    () => notebook.press("Restart"),
    () => notebook.saved().then(() => page.reload()),
    async () => {
      await notebook.blank();
      assert.equal(await evaluate("import os\nos.listdir()"), "[]");
      await page.goto(address);
      await page.getByText("os.makedirs").waitFor();
    },
  ]) {
    await leave();
    assert.equal(
      await evaluate(state),
      "('1,2', [1.0, 1.0], ['a.csv', 'net.pdparams', 'out'], ['empty'])",
    );
  }
});

test("a replaced or removed file is in the history", async () => {
  await notebook.restore("net.pdparams");
  assert.equal(await read("net.pdparams"), "'old'");
  await notebook.restore("gone.txt");
  assert.equal(await read("gone.txt"), "'x'");
});

test("each kind of change is noticed, however soon it follows another", async () => {
  await evaluate("log = open('log', 'w')\nlog.write('a'); log.flush()");
  await evaluate(`log.write('b'); log.flush()
with open('a.csv', 'r+') as f: f.write('9')
os.rename('out', 'moved')
os.rename('gone.txt', 'moved/empty/back.txt')`);
  await notebook.press("Restart");
  assert.equal(
    await evaluate(
      "import os\n[open(x).read() for x in ('log', 'a.csv', 'moved/empty/back.txt')], os.path.exists('out')",
    ),
    "(['ab', '9,2', 'x'], False)",
  );
});

test("a checkpoint is saved while its cell goes on", async () => {
  const source = "open('epoch', 'w').write('1')\nprint('busy')\nwhile True: pass";
  await printed(await notebook.start("Python", source), "busy");
  await notebook.press("Tensors and files");
  await page.getByLabel("Download epoch").waitFor();
  await notebook.saved();
  await page.reload();
  assert.equal(await read("epoch"), "'1'");
});

test("a dropped folder keeps its shape, and its files no longer depend on the disk", async () => {
  for (let n = 0; n < 150; n++) onDisk(`数据/train/${n}.txt`, `${n}`);
  onDisk("数据/.DS_Store", "litter");
  await notebook.dropFromDisk(join(disk, "数据"));
  await notebook.notice("Added 数据/");
  rmSync(join(disk, "数据"), { recursive: true });
  const total =
    "import pathlib\nsum(int(p.read_text()) for p in pathlib.Path('数据').rglob('*.*'))";
  assert.equal(await evaluate(total), `${(149 * 150) / 2}`);
});

test("an archive is unpacked beside itself, and a module can be imported", async () => {
  const files = {
    "set/房价.csv": "3",
    "__MACOSX/set/._a": "",
    "set/work.ipynb": ipynb("Work", "1"),
  };
  await notebook.drop({ "set.zip": await zip(files, { useUnicodeFileNames: false }) });
  await notebook.notice("Added set.zip, set/ to");
  assert.equal(
    await evaluate("import zipfile\nopen('set/房价.csv').read(), zipfile.is_zipfile('set.zip')"),
    "('3', True)",
  );
  await notebook.press("Open set/work.ipynb as a notebook");
  await notebook.named("work");
  await notebook.drop({ "tools.py": "ANSWER = 42" });
  await notebook.notice("Added tools.py");
  assert.equal(await evaluate("import tools\ntools.ANSWER, open('房价.csv').read()"), "(42, '3')");
  await notebook.drop({ "cells.py": "# %%\n1\n# %%\n2" });
  await notebook.named("cells");
});

test("every refusal stays in view beside what was added", async () => {
  await notebook.blank();
  const huge = onDisk("huge.bin", "");
  truncateSync(huge, 2 ** 30 + 1);
  const gbk = await zip(
    { name: "" },
    { useUnicodeFileNames: false, encodeText: () => Uint8Array.of(0xd5, 0xc5) },
  );
  await notebook.dropFromDisk(
    huge,
    onDisk("cut.zip", "PK"),
    onDisk("gbk.zip", Buffer.from(gbk)),
    onDisk("up.zip", Buffer.from(await zip({ "../a": "" }))),
    onDisk("fine.txt", "a"),
  );
  const said = await notebook.notice("Added");
  assert.match(said, /huge.bin: it is larger than the limit of 1 GB/);
  assert.match(said, /unpack cut.zip.*gbk.zip: the names in it are not in UTF-8.*unpack up.zip/);
});

test("a file that does not fit is called unsaved, and the others are saved", async (t) => {
  // Chromium goes on with a quota that it has looked up, so this needs a browser that has not.
  const notebook = await visit(t);
  const { page } = notebook;
  const devTools = await page.context().newCDPSession(page);
  const origin = new URL(notebook.url).origin;
  await devTools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 2 ** 22 });
  await notebook.python(
    "import os\nopen('big', 'wb').write(os.urandom(2**24)), open('small', 'w').write('a')",
  );
  await notebook.notice(/big, as this browser's storage is full/);
  assert.equal(await page.locator(".saved").textContent(), "Not saved");
  const other = await notebook.tab();
  assert.equal((await other.python("open('small').read()")).value, "'a'");
  assert.deepEqual(notebook.pageErrors, []);
});
