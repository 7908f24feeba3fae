// Times Sampan against its peers in one Chromium page, and prints a Markdown table.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { cpus } from "node:os";
import { fileURLToPath } from "node:url";
import sirv from "sirv";
import { launchChromium } from "../tests/browser/chromium.js";

function installPeers() {
  const options = { cwd: fileURLToPath(new URL(".", import.meta.url)), stdio: ["ignore", 2, 2] };
  execFileSync("npm", ["ci", "--ignore-scripts", "--no-audit", "--prefer-offline"], options);
}

async function serve() {
  const files = sirv(fileURLToPath(new URL("..", import.meta.url)), { dev: true });
  const server = createServer((request, response) => {
    // Only an isolated page gets a fine clock.
    response.setHeader("Cross-Origin-Opener-Policy", "same-origin");
    response.setHeader("Cross-Origin-Embedder-Policy", "require-corp");
    if (/^\/(bench|dist)\//.test(request.url)) files(request, response);
    else response.setHeader("Content-Type", "text/html").end("<!doctype html>");
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}/`;
}

function table(results) {
  const libraries = [...new Set(Object.values(results).flatMap(Object.keys))];
  const rows = Object.entries(results).map(([workload, times]) => {
    const { Sampan, ...peers } = times;
    const speedup = Math.min(...Object.values(peers)) / Sampan;
    const cells = libraries.map((name) => (name in times ? times[name].toFixed(2) : "–"));
    return [workload, ...cells, `${speedup.toFixed(2)}×`];
  });
  const head = ["median ms", ...libraries, "fastest peer / Sampan"];
  const widths = head.map((_, i) => Math.max(...[head, ...rows].map((row) => row[i].length)));
  return [head, widths.map((width) => "-".repeat(width)), ...rows]
    .map((row) => `| ${row.map((cell, i) => cell.padEnd(widths[i])).join(" | ")} |`)
    .join("\n");
}

if (process.argv.length > 2) {
  console.error("npm run bench takes no arguments.");
  process.exit(2);
}
installPeers();
const browser = await launchChromium();
try {
  const page = await browser.newPage();
  await page.goto(await serve());
  const results = await page.evaluate(async () => (await import("/bench/measure.js")).measure());
  console.log(`Chromium ${browser.version()}, one thread, ${cpus()[0].model}\n\n${table(results)}`);
} finally {
  await browser.close();
}
