import type { PyBuffer, PyCallable, PyProxy } from "pyodide/ffi";
import { bytesOf, heapBytes, liveTensors, register, release } from "../../wasm/src/bridge.js";
import { Tag } from "../../wasm/src/generated/enums.js";

/** What the core is done with. Dropping an object can run Python, so it waits for the op's end. */
const forgotten: PyProxy[] = [];

export function dropForgotten(): void {
  while (forgotten.length > 0) forgotten.pop()?.destroy();
}

/** How often the core has called Python. */
export let callbacksRun = 0;

/** What python/sampan/_bridge/pyodide.py calls, apart from ops. The library must be loaded first. */
export function pythonBridge(): object {
  return {
    write(handle: number, bytes: PyBuffer): void {
      const elements = bytesOf(handle);
      borrow(bytes, (data) => elements.set(data));
    },
    read(handle: number, bytes: PyBuffer): void {
      const elements = bytesOf(handle);
      borrow(bytes, (data) => data.set(elements));
    },
    tensors: liveTensors,
    heap_bytes: heapBytes,
    register(borrowed: PyCallable): number {
      const callback = borrowed.copy() as PyCallable;
      return register({
        invoke(words) {
          callbacksRun++;
          return callback(words) ?? null;
        },
        forget: () => forgotten.push(callback),
      });
    },
    mirror: (bytes: PyBuffer) => registerMirror(bytes.copy() as PyBuffer),
  };
}

/** The callback that `set_mirror` takes. It runs no Python code, so nothing can interrupt it. */
function registerMirror(bytes: PyBuffer): number {
  return register({
    // A list of three values, each after its tag.
    invoke([, , , handle, , start, , toHost]) {
      const part = bytesOf(handle);
      borrow(bytes, (data) => {
        if (toHost) data.set(part, start);
        else part.set(data.subarray(start, start + part.length));
      });
      release(handle);
      return [Tag.None];
    },
    forget: () => forgotten.push(bytes),
  });
}

/** Lends `use` a view of a Python buffer's memory. */
function borrow(buffer: PyBuffer, use: (data: Uint8Array) => void): void {
  const view = buffer.getBuffer("u8");
  try {
    use(view.data as Uint8Array);
  } finally {
    view.release();
  }
}
