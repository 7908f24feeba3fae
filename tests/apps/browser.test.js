// Pages that import the installed package, and configure nothing for it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import * as vite from "vite";
import webpack from "webpack";
import { launchChromium } from "../browser/chromium.js";
import { App } from "./app.js";

const ISOLATED = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};
const STRICT = { "Content-Security-Policy": "default-src 'self' 'wasm-unsafe-eval'" };
const PACKAGE = "node_modules/sampan/dist/wasm/src/index.js";
const trained = (threads) => `2.000x + 1.000 with relaxed-simd on ${threads}`;

const app = new App("bundled");
let browser;
before(async () => {
  app.install();
  browser = await launchChromium();
});
after(async () => {
  await browser?.close();
  app.remove();
});

/** What the page shows, unless it complains first. */
async function shownAt(url) {
  const page = await browser.newPage();
  await page.route("**/favicon.ico", (route) => route.fulfill());
  // So that the number of threads is not the machine's.
  const devTools = await page.context().newCDPSession(page);
  await devTools.send("Emulation.setHardwareConcurrencyOverride", { hardwareConcurrency: 2 });
  const complaint = new Promise((_, reject) => {
    page.on("pageerror", reject);
    page.on("console", (message) => {
      const isIcon = message.location().url.endsWith("favicon.ico");
      if (message.type() === "error" && !isIcon) reject(new Error(message.text()));
    });
  });
  const read = () => page.locator("output:not(:empty)").textContent({ timeout: 180_000 });
  return Promise.race([complaint, page.goto(url).then(read)]).finally(() => page.close());
}

/** Writes NAME.js, and NAME.html to run it. */
function addPage(name, script) {
  app.write(`${name}.js`, script);
  const html = readFileSync(app.path("index.html"), "utf8");
  app.write(`${name}.html`, html.replace("main.js", `${name}.js`));
}

const SHOW = 'document.querySelector("output").textContent';
const starting = (worker) =>
  `const worker = new Worker(new URL("./${worker}", import.meta.url), { type: "module" });
  worker.onmessage = ({ data }) => { ${SHOW} = data };`;
const importing = (from) =>
  `import * as sp from "${from}"; import { train } from "./train.js"; const line = train(sp);`;

async function viteBuild(page) {
  const logger = vite.createLogger("warn");
  const build = { rolldownOptions: { input: app.path(page) } };
  await vite.build({ root: app.root, base: "./", customLogger: logger, logLevel: "warn", build });
  assert.equal(logger.hasWarned, false);
}

async function webpackBuild(entry) {
  const stats = await promisify(webpack)({ mode: "production", context: app.root, entry });
  const { errors, warnings } = stats.toJson();
  // It thinks any file above 244 KB worth a mention.
  const others = warnings.filter(({ message }) => !/size limit|performance/.test(message));
  assert.deepEqual(
    [...errors, ...others].map(({ message }) => message),
    [],
  );
  app.write("dist/index.html", '<output></output><script src="main.js"></script>');
}

const olderVite = () =>
  import(pathToFileURL(app.install("vite@7.3.8").path("node_modules/vite/dist/node/index.js")));

for (const [version, bundler] of [
  [8, () => vite],
  [7, olderVite],
]) {
  test(`Vite ${version} in development, on a page and in a worker`, async (t) => {
    addPage("delegating", starting("worker.js"));
    const { createServer } = await bundler();
    const options = { host: "127.0.0.1", port: 0 };
    const server = await createServer({ root: app.root, logLevel: "error", server: options });
    t.after(() => server.close());
    const [url] = (await server.listen()).resolvedUrls.local;
    assert.equal(await shownAt(url), trained(1));
    assert.equal(await shownAt(`${url}delegating.html`), trained(1));
  });
}

test("Vite's build, below a sub-path, isolated and under a strict policy", async (t) => {
  await viteBuild("index.html");
  assert.equal(await shownAt(`${await app.host(t, ".")}dist/`), trained(1));
  assert.equal(await shownAt(await app.host(t, "dist", STRICT)), trained(1));
  assert.equal(await shownAt(await app.host(t, "dist", { ...STRICT, ...ISOLATED })), trained(2));
});

test("Vite's build of a worker", async (t) => {
  addPage("delegating", starting("loading-worker.js"));
  await viteBuild("delegating.html");
  assert.equal(await shownAt(`${await app.host(t, "dist")}delegating.html`), trained(1));
});

test("webpack 5, on a page and in a worker", async (t) => {
  process.chdir(app.root);
  await webpackBuild("./main.js");
  assert.equal(await shownAt(`${await app.host(t, ".")}dist/`), trained(1));
  assert.equal(await shownAt(await app.host(t, "dist", { ...STRICT, ...ISOLATED })), trained(2));
  addPage("delegating", starting("worker.js"));
  await webpackBuild("./delegating.js");
  assert.equal(await shownAt(await app.host(t, "dist")), trained(1));
});

test("a module script from another origin, which may not start workers", async (t) => {
  const elsewhere = await app.host(t, ".", { "Access-Control-Allow-Origin": "*" });
  addPage("remote", `${importing(elsewhere + PACKAGE)} ${SHOW} = line;`);
  for (const headers of [{}, ISOLATED]) {
    assert.equal(await shownAt(`${await app.host(t, ".", headers)}remote.html`), trained(1));
  }
});

test("no bundler and a strict policy, on a page and in a worker", async (t) => {
  const url = await app.host(t, ".", STRICT);
  addPage("plain", `${importing(`./${PACKAGE}`)} ${SHOW} = line;`);
  assert.equal(await shownAt(`${url}plain.html`), trained(1));
  app.write("plain-worker.js", `${importing(`./${PACKAGE}`)} postMessage(line);`);
  addPage("delegating", starting("plain-worker.js"));
  assert.equal(await shownAt(`${url}delegating.html`), trained(1));
});

test("a canvas gives its pixels and takes them back, and the console has a formatter", async (t) => {
  addPage(
    "canvas",
    `import * as sp from "./${PACKAGE}";
    const canvas = new OffscreenCanvas(2, 1).getContext("2d");
    canvas.fillStyle = "#f30";
    canvas.fillRect(0, 0, 2, 1);
    const image = sp.fromImageData(canvas.getImageData(0, 0, 2, 1));
    canvas.putImageData(sp.toImageData(image.neg().add(1)), 0, 0);
    const logged = devtoolsFormatters[0].header(image).at(-1);
    ${SHOW} = canvas.getImageData(1, 0, 1, 1).data + " " + logged;`,
  );
  const shown = await shownAt(`${await app.host(t, ".")}canvas.html`);
  assert.match(shown, /^0,204,255,255 Tensor\(shape=\[3, 1, 2\], dtype=float32/);
});
