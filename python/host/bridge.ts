import type { PyBuffer, PyCallable, PyProxy } from "pyodide/ffi";
import { bytesOf, heapBytes, liveTensors, register, release, send } from "../../wasm/src/bridge.js";
import { Tag } from "../../wasm/src/generated/enums.js";

/** What the core is done with. Dropping an object can run Python, so it waits for the op's end. */
const forgotten: PyProxy[] = [];

function dropForgotten<T>(result: T): T {
  while (forgotten.length > 0) forgotten.pop()?.destroy();
  return result;
}

/** What python/sampan/_bridge/pyodide.py calls. The library must be loaded first. */
export function pythonBridge(): object {
  return {
    open_mailbox: (mailbox: PyBuffer) => callThrough(mailbox.copy() as PyBuffer),
    call_long: (op: number, words: PyBuffer) =>
      dropForgotten(borrow(words, "f64", (data) => forPython(send(op, data)))),
    write(handle: number, bytes: PyBuffer): void {
      const elements = bytesOf(handle);
      borrow(bytes, "u8", (data) => elements.set(data));
    },
    read(handle: number, bytes: PyBuffer): void {
      const elements = bytesOf(handle);
      borrow(bytes, "u8", (data) => data.set(elements));
    },
    release: (handle: number) => dropForgotten(release(handle)),
    tensors: liveTensors,
    heap_bytes: heapBytes,
    register(borrowed: PyCallable): number {
      const callback = borrowed.copy() as PyCallable;
      return register({
        invoke: (words) => callback(words) ?? null,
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
      borrow(bytes, "u8", (data) => {
        if (toHost) data.set(part, start);
        else part.set(data.subarray(start, start + part.length));
      });
      release(handle);
      return [Tag.None];
    },
    forget: () => forgotten.push(bytes),
  });
}

/**
 * A function that runs an op on the first words of `mailbox`. It gives a tensor's handle, or minus
 * the length of a reply that it has put there, or a reply that is too long for that.
 */
function callThrough(mailbox: PyBuffer) {
  let view = new Float64Array();
  // The view becomes empty when Python's memory grows, as it may during any call.
  const words = () => {
    if (view.length === 0) view = borrow(mailbox, "f64", (data) => data as typeof view);
    return view;
  };
  return (op: number, length: number) => {
    const reply = dropForgotten(send(op, words(), length));
    if (typeof reply === "number" || reply.length > words().length) return forPython(reply);
    words().set(reply);
    return -reply.length;
  };
}

/** Pyodide turns a whole number into an int, which has no -0. A typed array stays as it is. */
function forPython(reply: number | number[]): number | Float64Array {
  return typeof reply === "number" ? reply : Float64Array.from(reply);
}

/** Lends `use` a view of a Python buffer's memory. */
function borrow<T>(
  buffer: PyBuffer,
  type: "f64" | "u8",
  use: (data: Float64Array | Uint8Array) => T,
): T {
  const view = buffer.getBuffer(type);
  try {
    return use(view.data as Float64Array | Uint8Array);
  } finally {
    view.release();
  }
}
