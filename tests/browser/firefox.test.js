// Playwright drives only its own build of Firefox, and Puppeteer the one that readers have.
import assert from "node:assert/strict";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { LESSONS } from "./course.js";
import { serveSite } from "./notebook.js";

test("the first lesson runs in Firefox, and is there after a reload", async (t) => {
  const { url, server } = await serveSite();
  t.after(() => server.close());
  const executablePath = process.env.SAMPAN_FIREFOX;
  const browser = await puppeteer.launch({ browser: "firefox", executablePath });
  t.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(180_000);
  const texts = (selector) => page.$$eval(selector, (all) => all.map((one) => one.textContent));

  await page.goto(url);
  await page.locator("button::-p-text(Run All)").click();
  const counts = LESSONS[0].code.map((_, index) => `[${index + 1}]`);
  await page.waitForSelector(`.error, [data-state=idle] .count::-p-text("${counts.at(-1)}")`);
  assert.deepEqual(await texts(".error"), []);
  const values = await texts(".value");
  assert.match(values[0], /^Tensor\(shape=/);

  await page.waitForSelector(".saved::-p-text(Saved in this browser)");
  await page.reload();
  await page.waitForSelector(".grid td");
  assert.deepEqual([await texts(".count"), await texts(".value")], [counts, values]);
});
