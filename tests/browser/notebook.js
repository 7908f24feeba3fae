// Drives the notebook as a reader does.
import { fileURLToPath } from "node:url";
import { serve } from "../../scripts/serve.js";
import { launchChromium } from "./chromium.js";

/** Only so that a hang ends. No test depends on how long anything takes. */
const PATIENCE_MS = 180_000;

export class NotebookPage {
  /** With no `url`, opens the site from the server behind `npm start`. */
  static async open({ url, prepare, ...options } = {}) {
    const notebook = new NotebookPage();
    if (!url) {
      const dist = fileURLToPath(new URL("../../dist", import.meta.url));
      ({ url, server: notebook.server } = await serve(dist, 0));
    }
    notebook.browser = await launchChromium();
    const context = await notebook.browser.newContext(options);
    context.setDefaultTimeout(PATIENCE_MS);
    context.on("request", (request) => notebook.requests.push(request.url()));
    await prepare?.(context);
    notebook.page = await context.newPage();
    notebook.page.on("pageerror", (error) => notebook.pageErrors.push(error));
    await notebook.page.goto(url);
    return notebook;
  }

  requests = [];
  pageErrors = [];

  async close() {
    await this.browser.close();
    this.server?.close();
  }

  press(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  status(text) {
    return this.page.getByRole("status").filter({ hasText: text }).waitFor();
  }

  notice() {
    return this.page.getByRole("alert").textContent();
  }

  /** Adds a "Python", "JavaScript" or "Markdown" cell at the end. */
  async add(kind, source) {
    await this.page.getByLabel(`Add a ${kind} cell`).last().click();
    const cells = this.page.locator(".cell");
    const cell = cells.nth((await cells.count()) - 1);
    await cell.getByRole("textbox").fill(source);
    return cell;
  }

  async start(kind, source) {
    const cell = await this.add(kind, source);
    await cell.getByLabel("Run cell").click();
    return cell;
  }

  async run(kind, source) {
    return resultOf(await this.start(kind, source));
  }

  python = (source) => this.run("Python", source);
  javascript = (source) => this.run("JavaScript", source);
}

export function printed(cell, text) {
  return cell.locator(".printed", { hasText: text }).waitFor();
}

/** Waits for the cell to finish, and returns what it shows. */
export async function resultOf(cell) {
  await cell.and(cell.page().locator("[data-state=idle]")).waitFor();
  return cell.evaluate((element) => {
    const text = (selector) => element.querySelector(selector)?.textContent;
    return {
      count: text(".count"),
      printed: text(".printed"),
      stderr: text(".stderr"),
      value: text(".value"),
      error: text(".error"),
      failedLine: text(".failed-line"),
      clipped: text(".clipped") !== undefined,
    };
  });
}
