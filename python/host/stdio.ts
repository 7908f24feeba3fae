import { readSync, writeSync } from "node:fs";
import { isatty } from "node:tty";
import type { PyodideAPI } from "pyodide";

const neverSignalled = new Int32Array(new SharedArrayBuffer(4));

/** Blocks even on a descriptor that some other process has made non-blocking. */
function blocking(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      Atomics.wait(neverSignalled, 0, 0, 2);
    }
  }
}

/** Passes bytes straight between Python and descriptors 0 to 2, so none is left in a queue. */
export function connectStdio(pyodide: PyodideAPI): void {
  const writer = (descriptor: number) => ({
    write: (bytes: Uint8Array) => blocking(() => writeSync(descriptor, bytes)),
    isatty: isatty(descriptor),
  });
  pyodide.setStdin({ read: (bytes) => blocking(() => readSync(0, bytes)), isatty: isatty(0) });
  pyodide.setStdout(writer(1));
  pyodide.setStderr(writer(2));
}
