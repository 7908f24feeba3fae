// The browser's libraries, each in a cross-origin isolated page of its own.
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import sirv from "sirv";
import { launchChromium } from "../tests/browser/chromium.js";
import { onnxModel } from "./onnx.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const LIBRARIES = {
  Sampan: "sampan",
  "Sampan from Python": "pyodide",
  "TensorFlow.js": "tfjs",
  "jax-js": "jax",
  "ONNX Runtime": "ort",
};
const IMPORTS = JSON.stringify({ imports: { pyodide: "/node_modules/pyodide/pyodide.mjs" } });
const PAGE = `<!doctype html><script type="importmap">${IMPORTS}</script>`;

export async function serve(folders = {}) {
  const files = sirv(root, { dev: true });
  const mounts = new Map(
    Object.entries(folders).map(([name, path]) => [name, sirv(path, { dev: true })]),
  );
  const server = createServer((request, response) => {
    response.setHeader("Cross-Origin-Opener-Policy", "same-origin");
    response.setHeader("Cross-Origin-Embedder-Policy", "require-corp");
    const [, top] = request.url.split("/");
    if (mounts.has(top)) {
      request.url = request.url.slice(top.length + 1);
      mounts.get(top)(request, response);
    } else if (/^\/(bench|dist|node_modules)\//.test(request.url)) files(request, response);
    else response.setHeader("Content-Type", "text/html").end(PAGE);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}/`;
}

/** The Python files under a folder, as [path, text]. */
function pythonFiles(folder) {
  return readdirSync(join(root, folder), { recursive: true })
    .filter((path) => path.endsWith(".py"))
    .map((path) => [path, readFileSync(join(root, folder, path), "utf8")]);
}

/**
 * `libraries` gives each entrant's file in browser/. Each of `folders` is served under its key.
 * @returns {Promise<{ version: string, entrants: import("./measure.js").Entrant[] }>}
 */
export async function chromiumEntrants(threads, libraries = LIBRARIES, folders = {}) {
  const [url, browser] = await Promise.all([serve(folders), launchChromium()]);
  const entrants = [];
  for (const [name, file] of Object.entries(libraries)) {
    const page = await browser.newPage();
    await page.exposeFunction("onnxModel", onnxModel);
    await page.exposeFunction("pythonFiles", pythonFiles);
    // The libraries take their number of threads from here, and jax-js has no other way to be told.
    await page.addInitScript((value) => {
      Object.defineProperty(navigator, "hardwareConcurrency", { value, configurable: true });
    }, threads);
    page.on("pageerror", (error) => console.error(`${name}: ${error}`));
    await page.goto(url);
    const library = await page.evaluateHandle((path) => import(path), `/bench/browser/${file}.js`);
    const ask = (method) => (argument) =>
      library.evaluate(({ entrant }, [method, x]) => entrant[method](x), [method, argument]);
    const close = () => browser.close();
    entrants.push({ name, where: "Chromium", prepare: ask("prepare"), time: ask("time"), close });
  }
  return { version: browser.version(), entrants };
}
