// Cold starts in Chromium: the notebook to its first output, against Pyodide alone to its first.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import sirv from "sirv";
import { launchChromium } from "../tests/browser/chromium.js";
import { median } from "./measure.js";

const ROUNDS = 7;
const TIMEOUT_MS = 120_000;
const HOSTS = {
  "no special headers": {},
  "cross-origin isolated": {
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Embedder-Policy": "require-corp",
  },
};
const ROOT = fileURLToPath(new URL("..", import.meta.url));
const SITE = "build/bench-site";
const PAGES = { notebook: `/${SITE}/`, Pyodide: "/bench/browser/bare.html" };

async function serve(headers) {
  const files = sirv(ROOT, { dev: true });
  const server = createServer((request, response) => {
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
    if (/^\/(bench|build\/bench-site|node_modules)\//.test(request.url)) files(request, response);
    else response.writeHead(404).end();
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

/** Runs in the page, because Playwright's own waits poll too seldom to time anything. */
function runFirstCell() {
  let cell;
  new MutationObserver(() => {
    const button = !cell && document.querySelector('button[aria-label="Run cell"]');
    if (button) {
      cell = button.closest(".cell");
      button.click();
    }
    if (cell?.querySelector(".output")?.textContent) {
      globalThis.firstOutput ??= { ms: performance.now(), cell };
    }
  }).observe(document, { subtree: true, childList: true, characterData: true });
}

/** A browser of its own has nothing cached, not even compiled code. */
async function timeStart(url) {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ locale: "en-US" });
    await page.addInitScript(runFirstCell);
    await page.goto(url);
    const waiting = { polling: 250, timeout: TIMEOUT_MS };
    await page.waitForFunction(() => globalThis.firstOutput, null, waiting);
    return await page.evaluate(() => {
      const { ms, cell } = globalThis.firstOutput;
      const error = cell.querySelector(".error");
      if (error) throw new Error(`The first cell failed: ${error.textContent}`);
      return ms;
    });
  } finally {
    await browser.close();
  }
}

export async function chromiumVersion() {
  const browser = await launchChromium();
  await browser.close();
  return browser.version();
}

/** Median milliseconds from opening each page, on each kind of host. */
export async function measureStarts() {
  // As it is published, with the service worker that stores it.
  execFileSync(process.execPath, ["cli/sampan.js", "site", SITE], { cwd: ROOT });
  const rows = [];
  for (const [host, headers] of Object.entries(HOSTS)) {
    console.error(`start, ${host}`);
    const origin = await serve(headers);
    const field = Object.entries(PAGES).map(([name, path]) => ({ name, path, times: [] }));
    for (let round = 0; round < ROUNDS; round++) {
      for (const { path, times } of round % 2 ? field : field.toReversed()) {
        times.push(await timeStart(origin + path));
      }
    }
    rows.push({
      host,
      ...Object.fromEntries(field.map(({ name, times }) => [name, median(times)])),
    });
  }
  return rows;
}
