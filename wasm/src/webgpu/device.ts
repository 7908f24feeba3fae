/** Finds the GPU: the browser's, or in Node that of the package `webgpu`, which is Dawn. */
import type { Abilities } from "./batch.js";

/** Shaders count bytes in 32-bit integers. */
const MOST_BYTES = 2 ** 31 - 256;

/** Dawn stops working once this is collected. */
let dawn: GPU | undefined;

function entryPoint(): GPU {
  if (globalThis.navigator?.gpu) return navigator.gpu;
  const modules = globalThis.process?.getBuiltinModule?.("module");
  if (!modules) throw new Error("this browser has no WebGPU, or the page is not served securely");
  try {
    dawn ??= modules
      .createRequire(import.meta.url)("webgpu")
      .create([]);
  } catch (error) {
    const [reason] = (error as Error).message.split("\n");
    throw new Error(`Node needs the package webgpu; run npm install webgpu (${reason})`);
  }
  return dawn as GPU;
}

export async function openDevice(): Promise<GPUDevice> {
  const adapter = await entryPoint().requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) throw new Error("WebGPU has no adapter here");
  const { maxBufferSize, maxStorageBufferBindingSize, maxComputeWorkgroupStorageSize } =
    adapter.limits;
  return adapter.requestDevice({
    requiredFeatures: adapter.features.has("shader-f16") ? ["shader-f16"] : [],
    requiredLimits: { maxBufferSize, maxStorageBufferBindingSize, maxComputeWorkgroupStorageSize },
  });
}

export function abilitiesOf({ adapterInfo: info, features, limits }: GPUDevice): Abilities {
  return {
    name: info.description || `${info.vendor} ${info.architecture}`.trim() || "WebGPU",
    isSoftware: info.isFallbackAdapter,
    hasF16: features.has("shader-f16"),
    bufferLimit: Math.min(limits.maxBufferSize, limits.maxStorageBufferBindingSize, MOST_BYTES),
    workgroupMemory: limits.maxComputeWorkgroupStorageSize,
  };
}
