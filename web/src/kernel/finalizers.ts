// WebKit runs finalizers while a worker is blocked in reading a blob or a URL. Python has released
// its lock by then, and Pyodide's finalizer would end the interpreter. Timers do wait.
globalThis.FinalizationRegistry = class<Held> extends FinalizationRegistry<Held> {
  constructor(finalize: (held: Held) => void) {
    const due: Held[] = [];
    const finalizeDue = () => {
      for (const held of due.splice(0)) finalize(held);
    };
    super((held) => {
      if (due.push(held) === 1) setTimeout(finalizeDue);
    });
  }
};
