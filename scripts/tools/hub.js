import { createWriteStream } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { cached } from "../cache.js";
import { Failure } from "../failure.js";

const FILES = {
  "Xenova/all-MiniLM-L6-v2": ["onnx/model.onnx", "tokenizer.json", "tokenizer_config.json"],
  "timm/resnet18.a1_in1k": ["model.safetensors"],
};

const BENCHMARK_FILES = {
  "Xenova/all-MiniLM-L6-v2": ["onnx/model.onnx", "onnx/model_quantized.onnx"],
  "distilbert/distilgpt2": ["model.safetensors"],
  "HuggingFaceTB/SmolLM2-135M-Instruct": ["model.safetensors"],
};

/** A folder with the pretrained models that the example apps use, under their names on the hub. */
export const pretrainedModels = () => download("pretrained-models", FILES);

/** The same for the models that the benchmark loads. */
export const benchmarkModels = () => download("benchmark-models", BENCHMARK_FILES);

/**
 * @param {string} cacheName
 * @param {Record<string, string[]>} files
 */
async function download(cacheName, files) {
  const hub = process.env.HF_ENDPOINT ?? "https://huggingface.co";
  return cached(cacheName, files, async (folder) => {
    for (const [model, names] of Object.entries(files)) {
      for (const name of names) {
        const url = `${hub}/${model}/resolve/main/${name}`;
        const { ok, status, body } = await fetch(url);
        if (!ok || !body) throw new Failure(`${url} answered with the status ${status}.`);
        const path = join(folder, model, name);
        await mkdir(dirname(path), { recursive: true });
        await pipeline(body, createWriteStream(path));
      }
    }
  });
}
