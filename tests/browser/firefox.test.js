// Playwright drives only its own build of Firefox, and Puppeteer the one that readers have.
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { checkEngine } from "./engines.js";

test("Firefox", async (t) => {
  const executablePath = process.env.SAMPAN_FIREFOX;
  const browser = await puppeteer.launch({ browser: "firefox", executablePath });
  t.after(() => browser.close());
  await checkEngine(t, await browser.newPage(), { isolates: true });
});
