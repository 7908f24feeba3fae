// Runs the cells of one page, with the buttons that a reader has.
import { errors } from "playwright-core";
import { resultOf } from "../browser/notebook.js";

/** How long a cell may take to obey Stop, which waits for an import or a call into the core. */
const STOP_MS = 60_000;
/** What a page's first cell with an import gets on top, since it has to load the packages. */
const IMPORT_SECONDS = 120;
const IMPORT = /^\s*(import \w|from \S+ import\b)/m;
const STOPPED = /^(KeyboardInterrupt|[\w.]*CancelledError)\b/;
const UNDEFINED = /^(?:NameError: name '(.+?)'|ReferenceError: (\S+)) is not defined/;

/** Whether the cell reaches the state in time. */
function reaches(cell, state, timeout) {
  return cell
    .and(cell.page().locator(state))
    .waitFor({ timeout })
    .then(
      () => true,
      (error) => (error instanceof errors.TimeoutError ? false : Promise.reject(error)),
    );
}

/** The last line of the cell's error, if it has one, and whether it was cut short. */
async function runCell(notebook, cell, seconds) {
  // Of a long page, only the cells that have been in view have their buttons.
  await cell.scrollIntoViewIfNeeded();
  await cell.getByLabel("Run cell").click();
  if (!(await reaches(cell, ":not([data-state=queued])"))) throw new Error("Python did not start");
  const isLong = !(await reaches(cell, "[data-state=idle]", seconds * 1000));
  if (isLong) {
    // A real click would wait for ever if the cell has just ended.
    await notebook.page.getByRole("button", { name: "Stop", exact: true }).dispatchEvent("click");
    if (!(await reaches(cell, "[data-state=idle]", STOP_MS))) {
      await notebook.press("Restart");
      return { error: "It did not obey Stop, so the kernel was restarted." };
    }
  }
  const result = await resultOf(cell);
  if (isLong && IMPORT.test(result.failedLine ?? "")) return { error: "An import took too long." };
  const error = result.error?.trimEnd().split("\n").at(-1);
  return isLong && (error === undefined || STOPPED.test(error)) ? { isCut: true } : { error };
}

/** The names that stand where Python or JavaScript binds one, at any depth. */
function namesMadeBy(code) {
  const binding =
    /^[ \t]*([^=#\n.]+?)(?::[^=\n]+)?=(?!=)|\b(?:def|class|function|as) +(\S+?)(?=[\s(:,]|$)|\bfor (.+?) in |\bimport (.+)/gm;
  const targets = Array.from(code.matchAll(binding), (found) => found.slice(1).find(Boolean));
  const plain = targets.filter((target) => !/[\p{L}\p{N}_][([]/u.test(target));
  return plain.flatMap((target) => target.match(/[\p{L}\p{N}_]+/gu) ?? []);
}

/**
 * Yields a verdict for each code cell: "passed", "failed", "cut", or "lacking" if it only misses a
 * name that a cut cell would have made, itself or through another that lacks one.
 */
export async function* runPage(notebook, seconds) {
  const { page } = notebook;
  await page.locator("main").waitFor();
  const refusal = page.getByRole("alert").filter({ hasText: "Could not open" });
  if (await refusal.isVisible()) throw new Error(await refusal.textContent());
  // An editor holds only the lines that are in view.
  const { cells } = JSON.parse((await notebook.download()).text);
  const code = cells.flatMap(({ cell_type, source }, index) =>
    cell_type === "code" ? { index, source: source.join("") } : [],
  );
  const firstImport = code.find(({ source }) => IMPORT.test(source));
  const unmade = new Set();
  for (const [before, { index, source }] of code.entries()) {
    const limit = seconds + (index === firstImport?.index ? IMPORT_SECONDS : 0);
    const { error, isCut } = await runCell(notebook, page.locator(".cell").nth(index), limit);
    const missing = UNDEFINED.exec(error)?.slice(1).find(Boolean);
    let verdict = error === undefined ? "passed" : "failed";
    if (isCut || unmade.has(missing)) {
      verdict = isCut ? "cut" : "lacking";
      for (const name of namesMadeBy(source)) unmade.add(name);
    }
    yield { number: before + 1, verdict, error };
  }
}
