// Threads on a host that sends no special headers.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { after, before, test } from "node:test";
import { Host, ipynb } from "./host.js";
import { visit } from "./notebook.js";

const SAFARI = "Mozilla/5.0 (Macintosh) AppleWebKit/605.1.15 Version/18.0 Safari/605.1.15";

const host = new Host();
/** Another origin, with a page that frames the site, and a file that all sites may read. */
const elsewhere = createServer(({ url }, response) => {
  const page = `<iframe src="${host.url}" width="1000" height="600"></iframe>`;
  if (url === "/") response.writeHead(200, { "Content-Type": "text/html" }).end(page);
  else response.writeHead(200, { "Access-Control-Allow-Origin": "*" }).end("shared");
});
const elsewhereAt = (path) => `http://localhost:${elsewhere.address().port}${path}`;
before(async () => {
  host.publish({ "a.ipynb": ipynb("A", "1") });
  await Promise.all([host.start(), once(elsewhere.listen(0, "127.0.0.1"), "listening")]);
});
after(() => {
  host.remove();
  elsewhere.close().closeAllConnections();
});

/** Whether the page is isolated once it shows, and how often it has been loaded since last asked. */
async function state(page) {
  await page.locator(".cell").first().waitFor();
  const loads = host.asked.splice(0).filter((path) => path.endsWith("/")).length;
  return { isolated: await page.evaluate(() => crossOriginIsolated), loads };
}

test("the first visit to a class has threads, after one reload", async (t) => {
  const notebook = await visit(t, { url: host.url });
  const { page } = notebook;
  assert.deepEqual(await state(page), { isolated: true, loads: 2 });
  const { value } = await notebook.javascript("sp.getNumThreads()");
  assert.equal(
    Number(value),
    Math.min(8, await page.evaluate(() => navigator.hardwareConcurrency)),
  );

  const download = `from paddle.utils.download import get_path_from_url as get
open(get("${elsewhereAt("/a.txt")}", "files")).read()`;
  await t.test("cells still download from other sites", async () => {
    assert.equal((await notebook.python(download)).value, "'shared'");
    const opaque = `(await fetch("${elsewhereAt("/a.txt")}", { mode: "no-cors" })).type`;
    assert.equal((await notebook.javascript(opaque)).value, "'opaque'");
  });

  await t.test("also in the sandbox", async () => {
    await notebook.openFile("theirs.py", "1");
    await notebook.named("theirs");
    assert.equal((await notebook.python(download)).value, "'shared'");
    await notebook.saved();
  });

  await t.test("a hard reload, which passes the service worker by, ends isolated", async () => {
    const devTools = await page.context().newCDPSession(page);
    await Promise.all([
      page.waitForEvent("load"),
      devTools.send("Page.reload", { ignoreCache: true }),
    ]);
    assert.deepEqual(await state(page), { isolated: true, loads: 2 });
  });
});

test("a lesson does not reload, and has threads from the next visit on", async (t) => {
  const { page } = await visit(t, { url: `${host.url}#/lesson/creating` });
  await page.getByText("Available offline").waitFor();
  assert.deepEqual(await state(page), { isolated: false, loads: 1 });
  await page.reload();
  assert.deepEqual(await state(page), { isolated: true, loads: 1 });
});

test("a reload that does not help is not repeated", async (t) => {
  const { page } = await visit(t, { url: "about:blank" });
  const devTools = await page.context().newCDPSession(page);
  await devTools.send("Network.enable");
  await devTools.send("Network.setBypassServiceWorker", { bypass: true });
  await page.goto(host.url);
  assert.deepEqual(await state(page), { isolated: false, loads: 2 });
});

test("a service worker that comes late causes none", (t) =>
  host.holding("sampan-offline.js", async () => {
    const { page } = await visit(t, { url: host.url });
    assert.deepEqual(await state(page), { isolated: false, loads: 1 });
  }));

test("nor is there one on WebKit, without service workers, or in another site's frame", async (t) => {
  for (const options of [
    { userAgent: SAFARI },
    { serviceWorkers: "block" },
    { url: elsewhereAt("/") },
  ]) {
    const notebook = await visit(t, { url: host.url, ...options });
    const page = options.url ? notebook.page.frames()[1] : notebook.page;
    assert.deepEqual(await state(page), { isolated: false, loads: 1 });
    await notebook.close();
  }
});
