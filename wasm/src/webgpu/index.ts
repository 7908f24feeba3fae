/** The entry point `sampan/webgpu`, which makes "gpu" a device. */
import { checkArguments, checkCount } from "../arguments.js";
import { SampanError } from "../errors.js";
import { start, started } from "./start.js";

export interface Adapter {
  /** Its vendor and model, as far as the browser tells them. */
  name: string;
  /** Whether it computes on the CPU. */
  isSoftware: boolean;
  hasF16: boolean;
  /** The most bytes that a tensor may have. */
  bufferLimit: number;
  /** Whether `item`, `data` and the like can wait for the GPU in this thread. */
  canBlock: boolean;
}

/** `GPUDevice` where the program's types have it. */
type Device = typeof globalThis extends { GPUDevice: { prototype: infer Own } } ? Own : object;

export interface EnableOptions {
  /** A device that the program has opened itself. Reads then cannot block. */
  device?: Device;
}

/**
 * Finds a GPU, so that `setDevice("gpu")` works, or rejects with the reason why there is none. After
 * a GPU was lost, it finds one again.
 */
export async function enable(options: EnableOptions = {}): Promise<Adapter> {
  checkArguments("enable", arguments, 0, ["device"]);
  const { abilities, readNow } = await start(options.device);
  const { name, isSoftware, hasF16, bufferLimit } = abilities;
  return { name, isSoftware, hasF16, bufferLimit, canBlock: readNow !== undefined };
}

export interface Statistics {
  /** These count from `enable` on. */
  submissions: number;
  dispatches: number;
  reads: number;
  shaders: number;
  /** What the GPU holds now, in tensors or for the next ones. */
  buffers: number;
  bytes: number;
}

export function statistics(): Statistics {
  checkCount("statistics", arguments, 0);
  const gpu = started()?.gpu;
  if (!gpu) throw new SampanError("Runtime", "statistics: await enable() first");
  const { count, reserved } = gpu.memory.pool;
  return { ...gpu.queue.counts, buffers: count, bytes: reserved };
}
