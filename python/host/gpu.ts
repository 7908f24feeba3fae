import { connectByWorkerNow } from "../../wasm/src/webgpu/connection.js";
import { attach } from "../../wasm/src/webgpu/start.js";

let refusal: string | undefined;

/** Starts the GPU in Node, unless it has none that is worth using unasked. Gives the reason then. */
export function requestGpuInNode(): string | undefined {
  try {
    if (refusal) return refusal;
    const connection = connectByWorkerNow();
    if (!connection.abilities.isSoftware) return void attach(connection);
    connection.close();
    refusal = "WebGPU has only a software adapter here, which --device gpu would use";
  } catch (error) {
    refusal = (error as Error).message;
  }
  return refusal;
}
