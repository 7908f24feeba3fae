// Playwright drives only its own build of Firefox, and Puppeteer the one that readers have.
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { checkEngine } from "../engines.js";
import { TIMEOUT_MS } from "../notebook.js";

test("Firefox", async (t) => {
  const executablePath = process.env.SAMPAN_FIREFOX;
  const browser = await puppeteer.launch({ browser: "firefox", executablePath });
  t.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(TIMEOUT_MS);
  const driver = {
    // Puppeteer would wait in vain for a change of the fragment to load.
    goto: (url) => page.goto("about:blank").then(() => page.goto(url)),
    reload: () => page.reload(),
    evaluate: (...args) => page.evaluate(...args),
  };
  await checkEngine(t, driver, {
    isolates: true,
  });
});
