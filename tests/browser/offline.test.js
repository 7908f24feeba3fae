// A reader who comes back: without a network, and to a site that has been written anew.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import {
  cpSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { gunzipSync, gzipSync } from "node:zlib";
import { Host, ipynb } from "./host.js";
import { NotebookPage } from "./notebook.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const week = (title, data) => ({ "第 1 周.ipynb": ipynb(title, "1"), "数据.txt": data });

// Without a lifetime in the browser's own cache, only the service worker can answer offline.
const host = new Host({ "Cache-Control": "no-store" });
let notebook;
before(async () => {
  host.publish(week("First edition", "one"));
  await host.start();
  notebook = await NotebookPage.open({ url: host.url });
  await isStored(notebook.page);
  await data();
});
after(async () => {
  await notebook?.close();
  host.remove();
});

const isStored = (page) => page.getByText("Available offline").waitFor();
const heading = (name, page = notebook.page) => page.getByRole("heading", { name }).waitFor();
const storedVersions = () => notebook.page.evaluate(async () => (await caches.keys()).length);
const data = async (tab = notebook) => (await tab.python("open('数据.txt').read()")).value;

async function offline(action) {
  host.stop();
  await action().finally(() => host.start());
}

/** The command of a later Sampan, which has one more module: `sampan.release`. */
function laterRelease(t) {
  const root = mkdtempSync(join(tmpdir(), "sampan-later-"));
  t.after(() => rmSync(root, { recursive: true }));
  for (const name of ["package.json", "cli/sampan.js", "dist", "python/sampan/utils"]) {
    cpSync(join(ROOT, name), join(root, name), { recursive: true });
  }
  symlinkSync(join(ROOT, "node_modules"), join(root, "node_modules"));
  const site = (name) => join(root, "dist/site", name);

  const library = site("pyodide/sampan.bin");
  const hash = () => createHash("sha256").update(readFileSync(library)).digest("hex");
  const earlier = hash();
  const files = gunzipSync(readFileSync(library)).toString("latin1");
  const index = files.slice(0, files.indexOf("\n"));
  const added = "NUMBER = 2";
  const longer = JSON.stringify([...JSON.parse(index), ["release.py", added.length]]);
  writeFileSync(
    library,
    gzipSync(Buffer.from(longer + files.slice(index.length) + added, "latin1")),
  );

  // As a build would, this gives each script a new name and the library's new hash.
  const scripts = readdirSync(site("assets")).filter((name) => name.endsWith(".js"));
  const changes = [[earlier, hash()], ...scripts.map((name) => [name, `later-${name}`])];
  for (const name of ["index.html", ...scripts.map((name) => `assets/${name}`)]) {
    const text = readFileSync(site(name), "utf8");
    writeFileSync(
      site(name),
      changes.reduce((changed, [from, to]) => changed.replaceAll(from, to), text),
    );
  }
  for (const name of scripts) renameSync(site(`assets/${name}`), site(`assets/later-${name}`));
  return join(root, "cli/sampan.js");
}

test("the first visit goes on without the host, and reaches what it had not used yet", () =>
  offline(async () => {
    const { value, error } = await notebook.python(`
import os, numpy, paddle
os.environ["SAMPAN_OFFLINE"] = "1"
int(numpy.arange(4).sum()), len(paddle.vision.datasets.MNIST(mode="test"))`);
    assert.deepEqual([value, error], ["(6, 1000)", undefined]);
  }));

test("a later visit without the host has the teacher's files, the lessons and their formulas", () =>
  offline(async () => {
    const { page } = notebook;
    const failed = [];
    page.on("requestfailed", (request) => {
      // Chromium says this of downloads that were read as a stream, to their end.
      if (request.failure().errorText !== "net::ERR_ABORTED") failed.push(request.url());
    });
    await page.goto(`${host.url}index.html?from=chat`);
    await heading("First edition");
    assert.equal(await data(), "'one'");
    await isStored(page);

    await page.goto(`${host.url}#/lesson/linear-algebra`);
    await page.locator(".prose math").first().waitFor();
    assert.equal((await notebook.javascript("sp.ones([3]).sum().item()")).value, "3");
    assert.deepEqual(
      [failed.filter((url) => !url.startsWith("blob:")), notebook.pageErrors],
      [[], []],
    );
  }));

test("so does a notebook from a file, in its sandbox", () =>
  offline(async () => {
    const tab = await notebook.tab(host.url);
    await tab.openFile("theirs.py", "1");
    await tab.named("theirs");
    const { value } = await tab.python("import js, numpy\njs.origin, int(numpy.arange(4).sum())");
    assert.equal(value, "('null', 6)");
    await tab.page.close();
  }));

test("a new edition shows on the first visit after it, and is then the one that is stored", async () => {
  host.publish({ ...week("First edition", "two"), "第 2 周.ipynb": ipynb("Second week", "2") });
  await notebook.page.goto(host.url);
  await notebook.page.getByRole("link", { name: "Second week", exact: true }).click();
  await heading("Second week");
  await isStored(notebook.page);
  assert.equal(await data(), "'two'");
  const successor = async () => (await navigator.serviceWorker.ready).waiting?.state;
  assert.equal(
    await notebook.page.evaluate(successor),
    "installed",
    "no worker is replaced in use",
  );
  await offline(async () => {
    await notebook.page.reload();
    await heading("Second week");
    assert.equal(await data(), "'two'");
    await isStored(notebook.page);
  });
  assert.equal(await storedVersions(), 1);
});

test("an upload that is half done leaves the stored edition whole", async () => {
  host.publish({ "数据.txt": "three", "第 2 周.ipynb": ipynb("Second week", "3") });
  await host.without("notebooks/第 2 周.ipynb", async () => {
    const outcome = await notebook.page.evaluate(async () => {
      const { installing } = await (await navigator.serviceWorker.ready).update();
      return new Promise((resolve) => {
        installing.onstatechange = () => resolve(installing.state);
      });
    });
    assert.equal(outcome, "redundant");
  });
  await offline(async () => {
    await notebook.page.reload();
    assert.equal(await data(), "'two'");
  });
});

test("an edition that the teacher goes back to is the stored one again", async () => {
  const visit = async (edition) => {
    host.publish({ "数据.txt": edition });
    const tab = await notebook.tab(host.url);
    await isStored(tab.page);
    if (edition === "three") assert.equal(await data(tab), "'three'");
    return tab.page;
  };
  // While their tabs are open, both editions stay in the store.
  const tabs = [await visit("three"), await visit("two")];
  await offline(async () => {
    await notebook.page.reload();
    assert.equal(await data(), "'two'");
  });
  for (const tab of tabs) await tab.close();
});

test("an open page keeps its own release while another tab takes up a later one", async (t) => {
  const release = async () => {
    const { value, error } = await notebook.python("from sampan.release import NUMBER\nNUMBER");
    return value ?? /ModuleNotFoundError/.exec(error)[0];
  };
  await isStored(notebook.page);
  host.cli = laterRelease(t);
  host.publish();
  const other = await notebook.page.context().newPage();
  await other.goto(host.url);
  await isStored(other);
  await other.close();

  await notebook.press("Restart");
  assert.equal(await release(), "ModuleNotFoundError");
  await offline(async () => {
    await notebook.page.reload();
    assert.equal(await release(), "2");
    await isStored(notebook.page);
  });
  assert.equal(await storedVersions(), 1);
});
