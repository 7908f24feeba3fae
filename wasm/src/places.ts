/** Where tensors live: on the CPU, or once `sampan/webgpu` is enabled, on a GPU. */
import { checkCount } from "./arguments.js";
import { $placeName, $setDefaultPlace, $toPlace } from "./generated/ops.js";
import type { Tensor } from "./tensor.js";

export interface GpuReader {
  /** Throws where the thread cannot wait. */
  checkBlocking(caller: string): void;
  fetch(tensor: Tensor): Promise<Tensor>;
}

let reader: GpuReader | undefined;

export function setGpuReader(given: GpuReader): void {
  reader = given;
}

/** Chooses where new tensors are made: "cpu" or "gpu". */
export function setDevice(device: string): void {
  checkCount("setDevice", arguments, 1);
  $setDefaultPlace(device);
}

/** "cpu" or "gpu:0". */
export function getDevice(): string {
  checkCount("getDevice", arguments, 0);
  return $placeName();
}

export function readerOf(tensor: Tensor): GpuReader | undefined {
  return reader && tensor.place !== "cpu" ? reader : undefined;
}

/** Calls `read` with the tensor if that is on the CPU, and otherwise later with a copy there. */
export async function readAsync<T>(tensor: Tensor, read: (tensor: Tensor) => T): Promise<T> {
  const own = readerOf(tensor);
  if (!own) return read(tensor);
  const copy = await own.fetch(tensor);
  try {
    return read(copy);
  } finally {
    copy.dispose();
  }
}

export function atDefaultPlace(tensor: Tensor): Tensor {
  return reader ? $toPlace(tensor, $placeName()) : tensor;
}
