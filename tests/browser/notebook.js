// Drives the notebook as a reader does.
import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { serve } from "../../scripts/serve.js";
import { launchChromium } from "./chromium.js";

/** Only so that a hang ends. No test depends on how long anything takes. */
const PATIENCE_MS = 180_000;

export const serveSite = () => serve(fileURLToPath(new URL("../../dist", import.meta.url)), 0);

export class NotebookPage {
  /** With no `url`, opens the site from the server behind `npm start`. */
  static async open({ url, prepare, ...options } = {}) {
    const notebook = new NotebookPage();
    Object.assign(notebook, url ? { url } : await serveSite());
    notebook.browser = await launchChromium();
    const context = await notebook.browser.newContext(options);
    context.setDefaultTimeout(PATIENCE_MS);
    context.on("request", (request) => notebook.requests.push(request.url()));
    await prepare?.(context);
    await notebook.#show(context, notebook.url);
    return notebook;
  }

  requests = [];
  pageErrors = [];

  async #show(context, url) {
    this.page = await context.newPage();
    this.page.on("pageerror", (error) => this.pageErrors.push(error));
    await this.page.goto(url);
  }

  /** A second tab of the same browser. */
  async tab(url = this.page.url()) {
    const other = new NotebookPage();
    await other.#show(this.page.context(), url);
    return other;
  }

  async close() {
    await this.browser.close();
    this.server?.close();
  }

  press(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  async menu(name) {
    await this.press("File");
    await this.page.locator("#file-menu").getByRole("button", { name, exact: true }).click();
  }

  status(text) {
    return this.page.getByRole("status").filter({ hasText: text }).waitFor();
  }

  /** Waits for a notice, or for one that has `text`, and returns all that it says. */
  notice(text = /./) {
    return this.page.getByRole("alert").filter({ hasText: text }).textContent();
  }

  saved() {
    return this.page.locator(".saved", { hasText: "Saved in this browser" }).waitFor();
  }

  /** The text in every editor. */
  async sources() {
    await this.page.locator(".cell").first().waitFor();
    return this.page.$$eval(".cm-content", (editors) =>
      editors.map(({ children }) => Array.from(children, (line) => line.textContent).join("\n")),
    );
  }

  /** Starts a notebook of the reader's own, and returns its one empty cell. */
  async blank() {
    await this.menu("New notebook");
    return this.page.locator(".cell").first();
  }

  /** `file` is a path, or a name with the contents. */
  async openFile(...file) {
    const [name, contents] = file;
    const chooser = this.page.waitForEvent("filechooser");
    await this.menu("Open .ipynb or .py…");
    await (await chooser).setFiles(
      file.length === 1 ? name : { name, mimeType: "", buffer: Buffer.from(contents) },
    );
  }

  /** Waits until the open notebook is one of the reader's own, with this name. */
  named(name) {
    return this.page.waitForFunction(
      (name) => document.querySelector(".masthead input")?.value === name,
      name,
    );
  }

  /** Returns the name and the text of what `action` downloads. */
  async download(action = () => this.menu("Download .ipynb")) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), action()]);
    const text = await readFile(await download.path(), "utf8");
    return { name: download.suggestedFilename(), text };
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
