// Every lesson: as given, with the likely mistakes, and with the solutions.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { LESSONS } from "./course.js";
import { NotebookPage, resultOf } from "./notebook.js";

const VARIANCE_OF_PRICES = 84.59;
const CHINESE = /\p{Script=Han}/u;

let notebook;
let page;
before(async () => {
  notebook = await NotebookPage.open();
  page = notebook.page;
});
after(() => notebook.close());

async function figure(label) {
  const text = await page.locator(".printed", { hasText: `${label}: ` }).textContent();
  return Number(text.match(`${label}: (.+)`)[1]);
}

async function fitsThePrices() {
  assert.equal(await figure("variance of the prices"), VARIANCE_OF_PRICES);
  assert.ok((await figure("training loss")) < VARIANCE_OF_PRICES / 4);
}

/** The page can only answer in the middle of training if training leaves it free. */
async function answersWhileTraining() {
  const training = page.locator("[data-state=running]", { has: page.locator(".chart canvas") });
  const legend = await training.locator(".u-legend").textContent();
  await notebook.press("Tensors and files");
  await notebook.press("Close");
  await training.locator(".u-legend", { hasNotText: legend }).waitFor();
}

async function repeatsUnderItsSeed() {
  await fitsThePrices();
  const cell = page.locator(".card", { hasText: "paddle.optimizer.Adam" });
  const first = await resultOf(cell);
  await cell.getByLabel("Run cell").click();
  assert.equal((await resultOf(cell)).printed, first.printed);
}

async function readsDigits() {
  assert.ok((await figure("held-out accuracy")) >= 0.94);
  assert.ok(!notebook.requests.some((url) => /pillow.*\.whl/.test(url)));
  await notebook.python("net.train();");
  const pad = page.locator(".pad");
  const strokes = { 1: "50,20 50,80", 7: "25,25 72,25 45,82", 2: "30,30 50,18 70,32 28,78 76,78" };
  for (const [digit, stroke] of Object.entries(strokes)) {
    await notebook.press("Clear");
    const { x, y, width, height } = await pad.locator("canvas").boundingBox();
    for (const [index, point] of stroke.split(" ").entries()) {
      const [across, down] = point.split(",");
      await page.mouse.move(x + (width * across) / 100, y + (height * down) / 100, { steps: 4 });
      if (index === 0) await page.mouse.down();
    }
    await page.mouse.up();
    await pad.getByText(`The network reads ${digit}`).waitFor();
  }
  assert.equal((await notebook.python("net.training")).value, "False");
  const ready = page.locator(".card", { hasText: "raw = paddle.linspace" });
  const inverted = "raw = paddle.linspace(1, 0, 2 * 784)\nready = raw.reshape([2, 1, 28, 28])";
  assert.equal(await verdictOn(ready, inverted), "wrong");
}

async function predictsTheHires() {
  assert.ok((await figure("error of the network")) < (await figure("error of the average")) / 4);
}

/** Without attention, it is right by chance in fewer than 1 of 100. */
async function writesStories() {
  assert.ok((await figure("correct stories")) >= 70);
  assert.ok((await figure("of those, new")) > (await figure("correct stories")) / 2);
}

async function findsTheCircle() {
  assert.ok((await figure("accuracy in Python")) > 0.97);
  assert.ok((await figure("accuracy in JavaScript")) > 0.95);
}

const WHILE_RUNNING = { digits: answersWhileTraining };
const AFTERWARDS = {
  housing: repeatsUnderItsSeed,
  javascript: fitsThePrices,
  digits: readsDigits,
  tables: predictsTheHires,
  attention: writesStories,
  export: findsTheCircle,
};

async function verdictOn(cell, source) {
  await cell.getByRole("textbox").fill(source);
  await cell.getByLabel("Run cell").click();
  assert.equal((await resultOf(cell)).error, undefined, source);
  return cell.locator(".verdict").getAttribute("data-verdict");
}

test("all prose is in both languages, and no two exercises begin their checks alike", () => {
  for (const { name, prose, exercises } of LESSONS) {
    assert.ok(exercises.length > 0, name);
    for (const { en, zh } of [...prose, ...exercises.map(({ hint }) => hint)]) {
      assert.match(en, /[a-z]/, name);
      assert.doesNotMatch(en, CHINESE);
      assert.match(zh, CHINESE, en);
    }
  }
  const checks = LESSONS.flatMap(({ exercises }) =>
    exercises.map(({ check }) => check.split("\n")[0]),
  );
  assert.equal(new Set(checks).size, checks.length);
});

for (const [index, { name, code }] of LESSONS.entries()) {
  test(`${name}: every cell runs, mistakes fail and solutions pass`, async () => {
    await page.goto(`${notebook.url}#/lesson/${name}`);
    await page.getByText(`Lesson ${index + 1} of`).waitFor();
    const cells = await page.locator(".card").all();
    assert.equal(cells.length, code.length);
    await notebook.press("Run All");
    await WHILE_RUNNING[name]?.();
    for (const [place, cell] of cells.entries()) {
      const { count, error, stderr } = await resultOf(cell);
      assert.deepEqual([count, error], [`[${place + 1}]`, undefined]);
      if (/CUDAPlace/.test(code[place].source)) assert.match(stderr, /tensors stay on the CPU/);
      else assert.equal(stderr, undefined);
    }
    await AFTERWARDS[name]?.();

    for (const [place, { source, exercise }] of code.entries()) {
      if (!exercise) continue;
      assert.equal(await verdictOn(cells[place], source), "wrong", source);
      assert.equal(await verdictOn(cells[place], exercise.wrong), "wrong", exercise.wrong);
      assert.doesNotMatch(
        await cells[place].locator(".verdict").textContent(),
        /needs|raised|__name__|is_tensor|memory\(|item\(/,
      );
      assert.equal(await verdictOn(cells[place], exercise.solution), "right", exercise.solution);
      assert.equal(await verdictOn(cells[place], ""), "wrong", "an emptied cell");
    }
    assert.deepEqual(notebook.pageErrors, []);
  });
}
