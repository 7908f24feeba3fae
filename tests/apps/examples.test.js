// The apps in wasm/examples, built as their users build them, on the real pretrained models.
import assert from "node:assert/strict";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import * as sp from "sampan";
import { launchChromium } from "../browser/chromium.js";
import { App } from "./app.js";

const MODELS = process.env.SAMPAN_PRETRAINED;

let browser;
before(async () => {
  browser = await launchChromium();
});
after(() => browser.close());

function example(t, name) {
  const app = new App(`../../wasm/examples/${name}`);
  t.after(app.remove);
  return app.install();
}

async function visit(t, url) {
  const page = await browser.newPage();
  t.after(() => page.close());
  page.setDefaultTimeout(180_000);
  await page.goto(url);
  return page;
}

test("search finds a note that shares no word with the query", async (t) => {
  const app = example(t, "search");
  app.run("npm", "run", "build");
  symlinkSync(join(MODELS, "Xenova/all-MiniLM-L6-v2"), app.path("dist/minilm"));
  const url = await app.host(t, "dist");
  const page = await visit(t, `${url}?model=minilm/`);
  const best = async (query) => {
    await page.getByRole("searchbox").fill(query);
    return page.getByRole("listitem").first().textContent();
  };
  assert.match(await best("sick pet"), /Our cat/);
  assert.match(await best("baking bread"), /Knead/);
  await page.getByLabel("Notes").fill(`<b>A violin</b> needs strings\n${"snow ".repeat(600)}`);
  assert.equal(await best("musical instrument"), "<b>A violin</b> needs strings");

  await page.goto(`${url}?model=nowhere/`);
  await page.getByText(/did not load.*nowhere\/tokenizer.json.*404/).waitFor();
});

/** A PNG file of discs or of stripes, whose colours and sizes follow from `seed`. */
async function picture(page, kind, seed) {
  const url = await page.evaluate(
    ([kind, seed]) => {
      const canvas = Object.assign(document.createElement("canvas"), { width: 160, height: 120 });
      const pen = canvas.getContext("2d");
      pen.fillStyle = `hsl(${seed * 67} 70% 40%)`;
      const step = 24 + 3 * seed;
      for (let i = 0; i < 64; i++) {
        const [x, y] = [(i % 8) * step, (i >> 3) * step];
        if (kind === "stripes") pen.fillRect(x, 0, step / 2, 120);
        else pen.fill(new Path2D(`M${x} ${y}a${step / 3} ${step / 3} 0 1 0 1 0`));
      }
      return canvas.toDataURL();
    },
    [kind, seed],
  );
  const buffer = Buffer.from(url.split(",")[1], "base64");
  return { name: `${kind}.png`, mimeType: "image/png", buffer };
}

test("the classifier fine-tunes ResNet-18 in a worker, and gives it back as ONNX", async (t) => {
  const app = example(t, "classifier");
  app.run("npm", "run", "backbone", join(MODELS, "timm/resnet18.a1_in1k/model.safetensors"));
  app.run("npm", "run", "build");
  const page = await visit(t, await app.host(t, "dist"));
  const says = (text) => page.getByRole("status").getByText(text).waitFor();
  const train = () => page.getByRole("button", { name: "Train" }).click();

  await train();
  await says("Each kind needs a picture");
  for (const [label, kind] of Object.entries({ A: "discs", B: "stripes" })) {
    const files = await Promise.all([0, 2, 4].map((seed) => picture(page, kind, seed)));
    await page.getByLabel(`kind ${label}`).setInputFiles(files);
  }
  await train();
  await says(/Epoch \d of 6/);
  await says("Trained on 6 pictures");

  const sample = page.getByLabel("to classify");
  for (const [label, kind] of Object.entries({ A: "discs", B: "stripes" })) {
    await sample.setInputFiles(await picture(page, kind, 3));
    await says(`${kind}.png is of kind ${label}`);
  }
  await sample.setInputFiles({ name: "a.png", mimeType: "image/png", buffer: Buffer.from("text") });
  await says("a.png is not a picture");

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link").click(),
  ]);
  const tuned = sp.onnx.load(readFileSync(await download.path()));
  assert.deepEqual(tuned.outputs[0].shape, [-1, 2]);
  const before = sp.onnx.load(readFileSync(app.path("public/resnet18.onnx"))).stateDict();
  assert.ok(tuned.stateDict()["0.conv1.weight"].notEqual(before["conv1.weight"]).any().item());
});
