// What has to work in every engine. A driver need only open an address and evaluate a function.
import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { deflateSync } from "node:zlib";
import { LESSONS } from "./course.js";
import { Host, ipynb } from "./host.js";
import { serveSite, TIMEOUT_MS } from "./notebook.js";
import { RECURSIONS } from "./recursions.js";

class Reader {
  constructor(driver) {
    this.driver = driver;
  }

  texts(selector) {
    const read = (selector) =>
      Array.from(document.querySelectorAll(selector), (x) => x.textContent);
    return this.driver.evaluate(read, selector);
  }

  async waitFor(selector, text = "") {
    for (const end = Date.now() + TIMEOUT_MS; Date.now() < end; await setTimeout(50)) {
      // The page may be reloading itself.
      const texts = await this.texts(selector).catch(() => []);
      if (texts.some((found) => found.includes(text))) return;
    }
    assert.fail(
      `no ${selector} says "${text}". The page says: ${await this.texts(".notice, .error, .status")}`,
    );
  }

  async press(name) {
    await this.waitFor("header");
    await this.driver.evaluate((name) => {
      const isNamed = (button) =>
        (button.getAttribute("aria-label") ?? button.textContent) === name;
      [...document.querySelectorAll("button")].findLast(isNamed).click();
    }, name);
  }

  async start(kind, source) {
    await this.press(`Add a ${kind} cell`);
    await this.driver.evaluate((source) => {
      const event = new Event("paste", { bubbles: true, cancelable: true });
      event.clipboardData = { getData: () => source };
      [...document.querySelectorAll(".cm-content")].at(-1).dispatchEvent(event);
    }, source);
    await this.press("Run cell");
  }

  /** What the last cell shows once it has ended. */
  async result() {
    await this.waitFor(".cell:last-of-type[data-state=idle] .count", "[");
    return (await this.texts(".cell:last-of-type .output"))[0];
  }

  async run(kind, source) {
    await this.start(kind, source);
    return this.result();
  }

  async open(url) {
    await this.waitFor(".saved", "Saved in this browser");
    await this.driver.goto(url);
  }

  async reload() {
    await this.waitFor(".saved", "Saved in this browser");
    await this.driver.reload();
  }

  async stopsAndKeepsVariables() {
    for (const [kind, source] of [
      [
        "Python",
        "kept = 7\nprint('busy')\nwhile True:\n    try: sum(range(100))\n    except: pass",
      ],
      ["JavaScript", "const kept = 7; console.log('busy'); while (true);"],
    ]) {
      await this.start(kind, source);
      await this.waitFor(".cell:last-of-type .printed", "busy");
      await this.press("Stop");
      assert.match(await this.result(), /Interrupt/);
      assert.equal(await this.run(kind, "kept"), "7");
    }
  }

  async keepsFiles() {
    await this.run("Python", "open('a.txt', 'w').write('kept' * 2_000_000)");
    await this.reload();
    assert.equal(await this.run("Python", "open('a.txt').read() == 'kept' * 2_000_000"), "True");
  }
}

/** `isolates`: whether the engine has threads, and a sandbox, on a cross-origin isolated host. */
export async function checkEngine(t, driver, { isolates }) {
  const { url, server } = await serveSite();
  t.after(() => server.close());
  const reader = new Reader(driver);

  await t.test("the first lesson runs, and is there after a reload", async () => {
    await driver.goto(url);
    await reader.press("Run All");
    const counts = LESSONS[0].code.map((_, index) => `[${index + 1}]`);
    await reader.waitFor("[data-state=idle] .count", counts.at(-1));
    assert.deepEqual(await reader.texts(".error"), []);
    const values = await reader.texts(".value");
    assert.match(values[0], /^Tensor\(shape=/);
    await reader.reload();
    await reader.waitFor(".grid td");
    assert.deepEqual(
      [await reader.texts(".count"), await reader.texts(".value")],
      [counts, values],
    );
  });

  await t.test("files last, and Stop and recursion keep the variables", async () => {
    await reader.press("New notebook");
    await reader.keepsFiles();
    await reader.stopsAndKeepsVariables();
    for (const source of RECURSIONS)
      assert.match(await reader.run("Python", source), /RecursionError/, source);
    assert.equal(await reader.run("Python", "kept"), "7");
    const isParallel = "sp.getNumThreads() > 1 || navigator.hardwareConcurrency < 2";
    assert.equal(
      await reader.run("JavaScript", isolates ? isParallel : "sp.getNumThreads() === 1"),
      "true",
    );
  });

  await t.test("a JavaScript error names its line", async () => {
    for (const failing of ["null.x", "sp.ones([2]).reshape([3])"]) {
      const source = `const f = () => 1;\nfor (const x of [f()]) {\n  f();\n  ${failing};\n}\n1`;
      assert.match(await reader.run("JavaScript", source), /Cell \[\d+], line 4/);
      assert.deepEqual(await reader.texts(".cell:last-of-type .failed-line"), [`  ${failing};`]);
    }
  });

  await t.test("nothing is finalized in the middle of a call that blocks", async () => {
    const source = `let isBlocked = false, early = 0, all = 0;
      const registry = new FinalizationRegistry(() => { all++; early += isBlocked; });
      while (all === 0) {
        for (let i = 0; i < 20; i++) registry.register(new ArrayBuffer(2 ** 24));
        isBlocked = true;
        new FileReaderSync().readAsArrayBuffer(new Blob(["text"]));
        isBlocked = false;
        await new Promise((resolve) => setTimeout(resolve));
      }
      early`;
    assert.equal(await reader.run("JavaScript", source), "0");
  });

  const host = new Host();
  t.after(() => host.remove());
  host.publish({ "a.ipynb": ipynb("A") });
  await host.start();

  await t.test("Stop works on a host that sends no special headers", async () => {
    // The first visit to a lesson has no shared memory.
    await reader.open(`${host.url}#/lesson/creating`);
    await reader.stopsAndKeepsVariables();
    assert.equal(await reader.run("JavaScript", "crossOriginIsolated"), "false");
  });

  await t.test(
    "a class on such a host has threads, and what it has used works offline",
    async (t) => {
      const other = new Host({ "Cache-Control": "no-store" });
      t.after(() => other.remove());
      other.publish({ "a.ipynb": ipynb("A"), "a.txt": "data" });
      await other.start();
      await reader.open(other.url);
      const use = "import tqdm\nopen('a.txt').read()";
      assert.equal(await reader.run("Python", use), "'data'");
      assert.equal(await reader.run("JavaScript", "crossOriginIsolated"), String(isolates));
      await reader.waitFor("footer", "Available offline");
      other.stop();
      await reader.reload();
      assert.equal(await reader.run("Python", use), "'data'");
    },
  );

  await t.test("a notebook from a link runs in the sandbox", async () => {
    for (const site of isolates ? [host.url, url] : [host.url]) {
      await reader.open(`${site}#/shared/Gift/${deflateSync(ipynb("Gift")).toString("base64url")}`);
      await reader.waitFor(".banner");
      assert.equal(await reader.run("JavaScript", "origin"), "'null'");
      await reader.keepsFiles();
      await reader.stopsAndKeepsVariables();
    }
  });
}
