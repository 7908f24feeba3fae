import type { Program } from "./run.js";
import { UsageError } from "./usage.js";

/** Unlike a program's own request, `--device gpu` never settles for the CPU. */
export async function useDevice(device: Program["device"]): Promise<void> {
  if (device === "cpu") return;
  const { enable } = await import("../../wasm/src/webgpu/index.js");
  await enable().catch(({ message }: Error) => {
    throw new UsageError(message.replace(/^enable/, "--device gpu"));
  });
  (await import("../../wasm/src/places.js")).setDevice(device);
}
