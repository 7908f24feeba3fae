/** The entry point `sampan/webgpu`, which makes "gpu" a device. */
import { checkArguments, checkCount } from "../arguments.js";
import { SampanError } from "../errors.js";
import { type Adapter, start, started } from "./start.js";

export type { Adapter };

export interface EnableOptions {
  /** A device that the program has opened itself. Reads then cannot block. */
  device?: GPUDevice;
}

/**
 * Finds a GPU, so that `setDevice("gpu")` works, or rejects with the reason why there is none. After
 * a GPU was lost, it finds one again.
 */
export async function enable(options: EnableOptions = {}): Promise<Adapter> {
  checkArguments("enable", arguments, 0, ["device"]);
  return start(options.device);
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
