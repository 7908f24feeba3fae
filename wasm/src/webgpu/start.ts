/** Connects the core and the tensors' reads to a device. */
import { loadedCore } from "../bridge.js";
import { SampanError } from "../errors.js";
import { $synchronize, $toPlace } from "../generated/ops.js";
import { load } from "../load.js";
import { setGpuReader } from "../places.js";
import { keep, scope } from "../scope.js";
import type { Tensor } from "../tensor.js";
import { Backend } from "./backend.js";
import type { Connection } from "./batch.js";
import { canBlock, connectByWorker, connectHere } from "./connection.js";
import { openDevice } from "./device.js";
import { BLOCKING_READ } from "./memory.js";

let backend: Backend | undefined;
let connecting: Promise<void> | undefined;
let given: GPUDevice | undefined;

export const started = (): Backend | undefined => backend;

async function fetchTo(backend: Backend, tensor: Tensor): Promise<Tensor> {
  let copy: Tensor | undefined;
  try {
    await scope(() => {
      const dense = tensor.detach().contiguous();
      return [
        backend.readLater(() => {
          copy = keep($toPlace(dense, "cpu"));
        }),
      ];
    })[0];
    if (backend.gpu.memory.fault) $synchronize({ place: "gpu" });
    return copy as Tensor;
  } catch (error) {
    copy?.dispose();
    throw error;
  }
}

/** Makes "gpu" a place, on this connection. The core must be loaded. */
export function attach(connection: Connection): void {
  backend?.gpu.reconnect(connection);
  const own = backend ?? new Backend(loadedCore(), connection);
  backend = own;
  setGpuReader({
    checkBlocking(name) {
      if (!connection.readNow) throw new SampanError("Runtime", `${name}: ${BLOCKING_READ}`);
    },
    fetch: (tensor) => fetchTo(own, tensor),
  });
}

async function connect(device?: GPUDevice): Promise<void> {
  await load();
  try {
    attach(
      !device && canBlock() ? await connectByWorker() : connectHere(device ?? (await openDevice())),
    );
  } catch (error) {
    throw new SampanError("Runtime", `enable: ${(error as Error).message}`);
  }
  given = device;
}

export async function start(device?: GPUDevice): Promise<Connection> {
  if (!backend || backend.gpu.memory.loss) {
    connecting ??= connect(device).finally(() => {
      connecting = undefined;
    });
    await connecting;
  }
  if (device && device !== given) {
    throw new SampanError("Runtime", "enable: another device is already in use");
  }
  const own = backend as Backend;
  own.isVisible = true;
  return own.gpu.queue.connection;
}
