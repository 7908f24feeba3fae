/** The module that Emscripten builds from bridge.cpp. */
export interface Core {
  /** These are replaced whenever memory grows, so they must be read afresh after each call. */
  readonly HEAPU8: Uint8Array;
  readonly HEAPF64: Float64Array;

  /**
   * Starts the bridge. `invoke` gets a callback's number and its encoded arguments, writes the
   * result as a request, and returns its length, or -1 if the callback threw.
   */
  connect(
    invoke: (id: number, address: number, words: number) => number,
    forget: (id: number) => void,
  ): void;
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
}

export default function instantiate(options?: {
  locateFile?: (name: string) => string;
}): Promise<Core>;
