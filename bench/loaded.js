// ONNX models in Chromium, loaded by Sampan and by ONNX Runtime Web.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromiumEntrants } from "./chromium.js";
import { measure } from "./measure.js";

const PAGES = { Sampan: "loaded-sampan", "ONNX Runtime": "loaded-ort" };

const miniLM = (name, file, more) =>
  [
    [1, 16],
    [4, 128],
  ].map((shape) => ({
    name: `${name} [${shape}]`,
    url: `/hub/Xenova/all-MiniLM-L6-v2/onnx/${file}.onnx`,
    input: "tokens",
    shape,
    ...more,
  }));

const exported = (name, file) => ({
  name: `${name} [1,3,224,224]`,
  url: `/exported/${file}.onnx`,
  input: "image",
  shape: [1, 3, 224, 224],
  tolerance: 1e-4,
});

const MODELS = [
  ...miniLM("MiniLM", "model", { tolerance: 1e-4 }),
  exported("ResNet-18", "resnet18"),
  exported("MobileNetV2", "mobilenet_v2"),
  exported("ViT", "vit"),
  // Activations are rounded to 8 bits, so a difference in the last place grows until the two are
  // nearly as far from each other as each is from float32, which is 0.18.
  ...miniLM("quantized MiniLM", "model_quantized", { tolerance: 0.25, quantized: true }),
];

/** `hub` is the folder of `benchmarkModels`, and `python` has Sampan. */
export async function measureLoaded({ hub, python, threads, only }) {
  const chosen = MODELS.filter(({ name }) => name.includes(only));
  if (chosen.length === 0) return [];
  const folder = mkdtempSync(join(tmpdir(), "sampan-bench-"));
  const { entrants } = await chromiumEntrants(threads, PAGES, { hub, exported: folder });
  try {
    if (chosen.some(({ url }) => url.startsWith("/exported/"))) {
      const program = fileURLToPath(new URL("python/export.py", import.meta.url));
      execFileSync(python, [program, folder], { stdio: ["ignore", 2, 2] });
    }
    const results = [];
    for (const model of chosen) {
      console.error(model.name);
      results.push({ ...model, ...(await measure(model, entrants)).Chromium });
    }
    return results;
  } finally {
    for (const entrant of entrants) await entrant.close();
    rmSync(folder, { recursive: true });
  }
}
