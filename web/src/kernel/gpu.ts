// The kernel's side of the GPU switch.
import type { Connection } from "../../../wasm/src/webgpu/batch.js";
import { canBlock, standBy } from "../../../wasm/src/webgpu/connection.js";
import { attach, start, started } from "../../../wasm/src/webgpu/start.js";
import type { GpuState } from "./protocol.js";

const CANNOT_BLOCK =
  "Python cannot wait for a GPU in a notebook that is untrusted, or on a page that is not isolated";
/** Cells do not wait longer than this for a browser to say whether it has a GPU. */
const SEARCH_TIMEOUT_MS = 5000;

export class GpuSwitch {
  /** Settles when the last change has been made. */
  settled: Promise<unknown>;
  /** What opens a real GPU for code that names it, or else why there is none. */
  #standby: (() => Connection) | string = "this browser has no GPU for WebGPU";

  constructor(private readonly report: (state: GpuState) => void) {
    const search = this.#search().catch(({ message }: Error) => {
      this.#standby = message;
    });
    this.settled = Promise.race([
      search,
      new Promise((resolve) => setTimeout(resolve, SEARCH_TIMEOUT_MS)),
    ]);
  }

  /** `follow` sets the default place. */
  set(isOn: boolean, follow: () => void): void {
    this.settled = this.settled.then(async () => {
      try {
        if (isOn && !canBlock()) throw new Error(CANNOT_BLOCK);
        if (isOn) await start();
        else this.#show(false);
        follow();
        this.report(this.state);
      } catch (error) {
        this.report({ problem: (error as Error).message.replace(/^enable: /, "") });
      }
    });
  }

  /** For code that names the GPU. Gives the reason why it stays off, if it does. */
  readonly request = (): string | undefined => {
    if (typeof this.#standby === "string") return this.#standby;
    try {
      if (!started()) attach(this.#standby());
    } catch (error) {
      this.#standby = (error as Error).message;
      return this.#standby;
    }
    this.#show(true);
    this.report(this.state);
    return undefined;
  };

  get state(): GpuState {
    const backend = started();
    const { name, isSoftware } = backend?.gpu.queue.abilities ?? {};
    return backend?.isVisible ? { name, isSoftware } : {};
  }

  #show(isVisible: boolean): void {
    const backend = started();
    if (backend) backend.isVisible = isVisible;
  }

  /** A worker cannot start while Python runs, so it starts now. The device stays closed. */
  async #search(): Promise<void> {
    const adapter = await navigator.gpu?.requestAdapter();
    if (!adapter) return;
    if (!canBlock()) throw new Error(CANNOT_BLOCK);
    if (adapter.info.isFallbackAdapter) throw new Error("the GPU switch is off");
    this.#standby = await standBy();
  }
}
