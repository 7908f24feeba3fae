// `npm run courses`: runs a folder of notebooks in Chromium, through the site that is written for it.
import { join } from "node:path";
import { Host } from "../browser/host.js";
import { NotebookPage } from "../browser/notebook.js";
import { parseOptions } from "./options.js";
import { runPage } from "./page.js";

const HEADINGS = {
  cut: "Cut short",
  lacking: "Lacking a name that a cut cell would have made",
  failed: "Failed",
};

const hasFailed = ({ verdict }) => verdict === "failed";

function lineOf({ path, number, error }) {
  return `  ${path}${number ? `, cell ${number}` : ""}${error ? `: ${error}` : ""}`;
}

async function photograph(page, file) {
  // The toolbar and the sidebar stay at the top of the window.
  await page.evaluate(() => scrollTo(0, 0));
  await page.screenshot({ path: file, fullPage: true });
}

/** A page that does not open, or whose tab breaks down, has a failure without a number. */
async function resultsOf(site, path, { seconds, screenshots }) {
  const tab = await site.tab(`${site.url}#/class/${encodeURIComponent(path)}`);
  const results = [];
  try {
    for await (const result of runPage(tab, seconds)) results.push({ path, ...result });
    if (screenshots) await photograph(tab.page, join(screenshots, `${path}.png`));
  } catch (error) {
    results.push({ path, verdict: "failed", error: error.message.split("\n")[0] });
  }
  await tab.page.close();
  return results;
}

function summarise(pages) {
  for (const [verdict, heading] of Object.entries(HEADINGS)) {
    const lines = pages.flat().filter((result) => result.verdict === verdict);
    if (lines.length > 0) console.log([`\n${heading}:`, ...lines.map(lineOf)].join("\n"));
  }
  const withCode = pages.filter((results) => results.length > 0);
  const passing = withCode.filter((results) => !results.some(hasFailed));
  console.log(`\n${passing.length} of ${withCode.length} pages with code pass.`);
}

async function runCourse(host, options) {
  const { notebooks } = await (await fetch(`${host.url}notebooks.json`)).json();
  const paths = notebooks.map(({ path }) => path).filter((path) => options.only.test(path));
  if (paths.length === 0) throw new Error(`No page's path matches ${options.only}.`);
  const site = await NotebookPage.open({ url: host.url, locale: "en" });
  try {
    // From here on, the service worker is in charge, as it is for a reader who comes back.
    await site.page.getByText("Available offline").waitFor();
    await site.page.close();
    const pages = [];
    for (const path of paths) {
      const start = Date.now();
      const results = await resultsOf(site, path, options);
      const word = results.some(hasFailed) ? "FAIL" : "pass";
      const seconds = Math.round((Date.now() - start) / 1000);
      console.log(`${word} ${path} (cells: ${results.length}, ${seconds} s)`);
      for (const failure of results.filter(hasFailed)) console.log(lineOf(failure));
      pages.push(results);
    }
    return pages;
  } finally {
    await site.close();
  }
}

const host = new Host();
try {
  const options = parseOptions(process.argv.slice(2));
  host.write("--notebooks", options.folder, ...options.forSite);
  await host.start();
  const pages = await runCourse(host, options);
  summarise(pages);
  process.exitCode = pages.flat().some(hasFailed) ? 1 : 0;
} catch (error) {
  // `sampan site` has given its own reason.
  if (!error.status) console.error(error.message);
  process.exitCode = 2;
} finally {
  host.remove();
}
