/** Emscripten's manager of workers. */
export interface Threads {
  readonly unusedWorkers: Worker[];
  allocateUnusedWorker(): void;
  loadWasmModuleToWorker(worker: Worker): Promise<Worker>;
  /** Gives the worker for a new thread. With none, the thread fails to start. */
  getNewWorker(): Worker | undefined;
}

/** The module that Emscripten builds from bridge.cpp. */
export interface Core {
  readonly wasmMemory: WebAssembly.Memory;
  /** Only in the variants with threads. */
  readonly PThread?: Threads;

  /**
   * Starts the bridge. `invoke` gets a callback's number and its encoded arguments, writes the
   * result as a request, and returns its length, or -1 if the callback threw.
   */
  connect(
    invoke: (id: number, address: number, words: number) => number,
    forget: (id: number) => void,
  ): void;
  /** Makes "gpu" a place. `answer` gets a request's name and words, as webgpu/requests.cpp writes them. */
  connectGpu(answer: (name: number, address: number, words: number) => number): void;
  /** Makes room for a request, and returns its address, or 0 if there is none. */
  reserve(words: number): number;
  /** Runs an op on the request. Returns the result's handle, or 0 if there is a reply to read. */
  call(op: number, words: number): number;
  replyAddress(): number;
  replyLength(): number;
  /** Where the bytes of a live, contiguous tensor are. */
  dataAddress(handle: number): number;
  dataLength(handle: number): number;
  release(handle: number): void;
  /** The number of live handles. */
  tensors(): number;
  /** All that malloc has given out. It walks the whole heap to find that. */
  heapBytes(): number;
}

export default function instantiate(options?: {
  locateFile?: (name: string) => string;
}): Promise<Core>;
