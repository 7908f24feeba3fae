// The kernel's side of the GPU switch.
import type { Connection } from "../../../wasm/src/webgpu/batch.js";
import { canBlock, connectByWorker } from "../../../wasm/src/webgpu/connection.js";
import { attach, start, started } from "../../../wasm/src/webgpu/start.js";
import type { GpuState } from "./protocol.js";

const CANNOT_BLOCK =
  "Python cannot wait for a GPU in a notebook that is untrusted, or on a page that is not isolated";

export class GpuSwitch {
  /** Settles when the last change has been made. */
  settled: Promise<void>;
  /** A real GPU, opened ahead, since no worker can start while Python runs. */
  #standby: Connection | undefined;
  /** Why code cannot turn the GPU on, if it cannot. */
  #refusal: string | undefined = "this browser has no GPU for WebGPU";

  constructor(private readonly report: (state: GpuState) => void) {
    this.settled = this.#standBy().catch(({ message }: Error) => {
      this.#refusal = message;
    });
  }

  /** `follow` sets the default place. */
  set(isOn: boolean, follow: () => void): void {
    this.settled = this.settled.then(async () => {
      try {
        if (isOn && !canBlock()) throw new Error(CANNOT_BLOCK);
        if (isOn) this.#attachStandby();
        if (isOn) await start();
        else Object.assign(started() ?? {}, { isVisible: false });
        follow();
        this.tell();
      } catch (error) {
        this.report({ problem: (error as Error).message.replace(/^enable: /, "") });
      }
    });
  }

  /** For code that names the GPU. Gives the reason why it stays off, if it does. */
  readonly request = (): string | undefined => {
    this.#attachStandby();
    const backend = started();
    if (!backend || this.#refusal) return this.#refusal;
    backend.isVisible = true;
    this.tell();
    return undefined;
  };

  /** Reports the adapter, if the GPU is on. */
  tell(): void {
    const backend = started();
    const { name, isSoftware } = backend?.gpu.queue.abilities ?? {};
    this.report(backend?.isVisible ? { name, isSoftware } : {});
  }

  #attachStandby(): void {
    if (this.#standby && !started()) attach(this.#standby);
    else this.#standby?.close();
    this.#standby = undefined;
  }

  async #standBy(): Promise<void> {
    const adapter = await navigator.gpu?.requestAdapter();
    if (!adapter) return;
    if (!canBlock()) throw new Error(CANNOT_BLOCK);
    if (adapter.info.isFallbackAdapter) throw new Error("the GPU switch is off");
    this.#standby = await connectByWorker();
    this.#refusal = undefined;
  }
}
