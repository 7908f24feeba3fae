// The written site on the plainest of hosts: a sub-path, no special headers, few media types.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFile, renameSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { NotebookPage, printed, resultOf } from "./notebook.js";

const CLI = fileURLToPath(new URL("../../cli/sampan.js", import.meta.url));
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

const root = mkdtempSync(join(tmpdir(), "sampan-host-"));
const site = join(root, "class/week1");
const server = createServer((request, response) => {
  const path = join(
    root,
    new URL(request.url, "http://host").pathname.replace(/\/$/, "/index.html"),
  );
  readFile(path, (error, bytes) => {
    const type = TYPES[extname(path)] ?? "application/octet-stream";
    response.writeHead(error ? 404 : 200, { "Content-Type": type }).end(bytes);
  });
});

let notebook;
before(async () => {
  execFileSync(process.execPath, [CLI, "site", site]);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}/class/week1/`;
  notebook = await NotebookPage.open({ url });
});
after(async () => {
  await notebook.close();
  server.close();
  rmSync(root, { recursive: true });
});

async function without(name, action) {
  renameSync(join(site, name), join(root, "away"));
  await action().finally(() => renameSync(join(root, "away"), join(site, name)));
}

test("a missing NumPy says how to get it, and is found once it is there", async () => {
  await without("wheels", async () => {
    const { error } = await notebook.python("import numpy");
    assert.match(error, /ModuleNotFoundError: NumPy .*`npm run build`/);
  });
  assert.equal((await notebook.python("import numpy\nint(numpy.arange(4).sum())")).value, "6");
});

test("without shared memory, Stop restarts the kernel and says so", async () => {
  assert.equal(await notebook.page.evaluate(() => crossOriginIsolated), false);
  for (const [kind, source] of [
    ["Python", "print('busy')\nwhile True: pass"],
    ["JavaScript", "console.log('busy'); while (true) {}"],
  ]) {
    const cell = await notebook.start(kind, source);
    await printed(cell, "busy");
    await notebook.press("Stop");
    assert.equal((await resultOf(cell)).error, "Ended by a restart.");
    assert.match(await notebook.notice(), /variables are gone/);
  }
  assert.equal((await notebook.python("1 + 1")).value, "2");
});

test("a failed download is reported, and Restart tries again", async () => {
  for (const file of ["pyodide.asm.wasm", "python_stdlib.zip"]) {
    await without(`pyodide/${file}`, async () => {
      await notebook.press("Restart");
      await notebook.status("Not started");
      assert.match(await notebook.notice(), /Python could not start/);
    });
  }
  await notebook.press("Restart");
  assert.equal((await notebook.javascript("1 + 1")).value, "2");
});
