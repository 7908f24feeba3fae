// The written site below a sub-path, on a host that sends no special headers.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Host, ipynb } from "./host.js";
import { NotebookPage, printed, resultOf } from "./notebook.js";

const TAUGHT = {
  "第1周 #1/房价 100%.IPYNB": `\uFEFF${ipynb(
    "房价",
    "from tools.table import total\r\ntotal('数据 #1 50%.csv')",
  )}`,
  "第1周 #1/数据 #1 50%.csv": "3,4\r\n5,6\r\n",
  "第1周 #1/tools/__init__.py": "",
  "第1周 #1/tools/table.py":
    "import csv\ndef total(path): return sum(int(x) for row in csv.reader(open(path)) for x in row)",
  "Demo.PY": "\uFEFF# %%\r\nprint('one')\r\n# %%\r\nprint('two')\r\n",
};

const host = new Host();
let notebook;
before(async () => {
  host.publish(TAUGHT);
  await host.start();
  // A stored copy would hide the files that these tests take away.
  const url = `${host.url}#/lesson/creating`;
  notebook = await NotebookPage.open({ url, serviceWorkers: "block" });
});
after(async () => {
  await notebook?.close();
  host.remove();
});

const heading = (name) => notebook.page.getByRole("heading", { name, exact: true }).waitFor();

test("a missing NumPy says how to get it, and is found once it is there", async () => {
  await host.without("wheels", async () => {
    const { error } = await notebook.python("import numpy");
    assert.match(error, /ModuleNotFoundError: numpy could not .*--packages/);
  });
  assert.equal((await notebook.python("import numpy\nint(numpy.arange(4).sum())")).value, "6");
});

test("without shared memory, Stop keeps the variables", async () => {
  assert.equal(await notebook.page.evaluate(() => crossOriginIsolated), false);
  const cell = await notebook.start("Python", "kept = 7\nprint('busy')\nwhile True: pass");
  await printed(cell, "busy");
  await notebook.press("Stop");
  assert.match((await resultOf(cell)).error, /KeyboardInterrupt/);
  assert.equal((await notebook.python("kept")).value, "7");
});

test("a failed download is reported by name, and Restart tries again", async () => {
  for (const file of ["pyodide.asm.wasm", "python_stdlib.zip", "sampan.bin"]) {
    await host.without(`pyodide/${file}`, async () => {
      await notebook.press("Restart");
      const notice = await notebook.notice(`${file} answered with status 404`);
      assert.match(notice, /Python could not start/);
    });
  }
  await notebook.press("Restart");
  assert.equal((await notebook.javascript("1 + 1")).value, "2");
});

test("an address that changes while the first notebook opens is followed", async () => {
  const { page } = notebook;
  await host.holding("notebooks/Demo.PY", async () => {
    await Promise.all([page.waitForRequest(/Demo\.PY$/), page.goto(host.url)]);
    await page.evaluate(() => {
      location.hash = "#/lesson/linear-algebra";
      return new Promise((resolve) => addEventListener("hashchange", () => resolve()));
    });
  });
  await page.locator(".prose math").first().waitFor();
});

test("a teacher's first notebook is the front page, readable while Python is on its way", async () => {
  await host.holding("pyodide/pyodide.asm.wasm", async () => {
    await notebook.page.goto(host.url);
    await notebook.page.getByText("print('two')").waitFor();
    await notebook.page.getByRole("progressbar").waitFor();
    await notebook.page.getByLabel("Run cell").last().click();
  });
  await printed(notebook.page.locator(".cell"), "two");
  assert.equal(await notebook.page.locator(".printed").count(), 1);
});

test("a teacher's notebook reads the data and the modules beside it, also after Restart", async () => {
  await notebook.page.getByRole("link", { name: "房价", exact: true }).click();
  await heading("房价");
  await notebook.press("Run All");
  await notebook.page.locator(".cell .value").waitFor();
  assert.equal(await notebook.page.locator(".cell .value").textContent(), "18");
  await notebook.press("Restart");
  assert.equal((await notebook.python("open('数据 #1 50%.csv').read()")).value, "'3,4\\n5,6\\n'");
});

test("nothing was asked of another origin, or from outside the site's folder", () => {
  const fetched = notebook.requests.filter((url) => !/^(blob|data):/.test(url));
  assert.ok(fetched.some((url) => url.includes("pyodide.asm.wasm")));
  assert.deepEqual(
    fetched.filter((url) => !url.startsWith(host.url)),
    [],
  );
  assert.deepEqual(notebook.pageErrors, []);
});
