// Drives the notebook as a reader does.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { isDeepStrictEqual } from "node:util";
import { serve } from "../../scripts/serve.js";
import { launchChromium } from "./chromium.js";

/** Only so that a hang ends. No test depends on how long anything takes. */
export const TIMEOUT_MS = Number(process.env.SAMPAN_TIMEOUT_MS ?? 180_000);

export const serveSite = (published) =>
  serve(fileURLToPath(new URL("../../dist", import.meta.url)), 0, published);

/** A browser of its own for one test. */
export async function visit(t, options) {
  const notebook = await NotebookPage.open(options);
  t.after(() => notebook.close());
  return notebook;
}

export class NotebookPage {
  /** With no `url`, opens the site from the server behind `npm start`. */
  static async open({ url, prepare, flags, ...options } = {}) {
    const notebook = new NotebookPage();
    Object.assign(notebook, url ? { url } : await serveSite());
    notebook.browser = await launchChromium(flags);
    const context = await notebook.browser.newContext(options);
    context.setDefaultTimeout(TIMEOUT_MS);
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

  /** Headless tabs all count as focused, and so hear nothing of a reader who comes back. */
  async comeBack() {
    await this.page.evaluate(() => dispatchEvent(new Event("focus")));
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

  banner(text) {
    return this.page.getByRole("note").filter({ hasText: text });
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
    await this.menu("Open .ipynb, .md or .py…");
    await (await chooser).setFiles(
      file.length === 1 ? name : { name, mimeType: "", buffer: Buffer.from(contents) },
    );
  }

  /** Drops files on the page, given as their contents by name. */
  async drop(files) {
    const contents = Object.entries(files).map(([name, x]) => [name, [...Buffer.from(x)]]);
    const dataTransfer = await this.page.evaluateHandle((contents) => {
      const transfer = new DataTransfer();
      for (const [name, bytes] of contents)
        transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    }, contents);
    await this.page.locator("main").dispatchEvent("drop", { dataTransfer });
  }

  /** Drops files and folders of this machine, as a file manager does. */
  async dropFromDisk(...files) {
    const devTools = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files, dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"]) {
      await devTools.send("Input.dispatchDragEvent", { type, x: 600, y: 400, data });
    }
  }

  /** Pastes into the editor that has the keyboard. */
  paste(text) {
    return this.page.evaluate((text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      const event = new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true });
      document.activeElement.dispatchEvent(event);
    }, text);
  }

  /** Restores the latest item of the history that has this text. */
  async restore(text) {
    await this.menu("History…");
    await this.page.locator(".history li", { hasText: text }).first().getByRole("button").click();
  }

  /** Waits until the editors hold these texts. */
  async shows(sources) {
    for (const end = Date.now() + 20_000; Date.now() < end; await setTimeout(20)) {
      if (isDeepStrictEqual(await this.sources(), sources)) return;
    }
    assert.deepEqual(await this.sources(), sources);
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
    const button = this.page.getByLabel(`Add a ${kind} cell`).last();
    await button.waitFor();
    const cells = this.page.locator(".cell");
    const cell = cells.nth(await cells.count());
    await button.click();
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
