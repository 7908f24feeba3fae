/**
 * Frees collected tensors while a loop awaits only microtasks, so that no finalizer can run.
 *
 * It polls WeakRefs. An engine keeps their targets alive until a queue of microtasks runs empty,
 * which in such a loop the main one never does. Only Node can run another queue, that of a context.
 */
import { release } from "./bridge.js";
import type { Tensor } from "./tensor.js";

/** The engine's set of kept targets has a limit, which a long synchronous loop must not reach. */
const MOST_WATCHED = 2 ** 22;

/** A context with its own queue of microtasks, and with `gc`. The program's contexts do not get it. */
function contextWithGc(): object {
  const { setFlagsFromString } = process.getBuiltinModule("v8");
  setFlagsFromString("--expose-gc");
  const context = process
    .getBuiltinModule("vm")
    .createContext({}, { microtaskMode: "afterEvaluate" });
  if (!("gc" in globalThis)) setFlagsFromString("--no-expose-gc");
  return context;
}

export class Poller {
  /** By handle. A WeakRef is slow, so there are none until a task has had a first turn. */
  private watched?: Map<number, WeakRef<Tensor>>;
  private context?: object;

  /** `handOver` gets each tensor that is still alive when the task has ended. */
  static create(handOver: (tensor: Tensor) => void): Poller | undefined {
    return typeof globalThis.process?.getBuiltinModule === "function"
      ? new Poller(handOver)
      : undefined;
  }

  private constructor(private readonly handOver: (tensor: Tensor) => void) {}

  /** Returns whether it has taken the tensor. */
  watch(tensor: Tensor): boolean {
    if (!this.watched || this.watched.size >= MOST_WATCHED) return false;
    this.watched.set(tensor.handle, new WeakRef(tensor));
    return true;
  }

  /** Returns whether it has collected. */
  endTurn(hasGrown: boolean): boolean {
    if (this.watched) {
      if (hasGrown) this.collect(this.watched);
      return hasGrown;
    }
    this.watched = new Map();
    process.getBuiltinModule("timers").setImmediate(() => this.endTask());
    return false;
  }

  /**
   * A WeakRef that is read during an incremental collection keeps its target through it. So this
   * runs a whole collection, after a first script whose end lets go of the targets.
   */
  private collect(watched: Map<number, WeakRef<Tensor>>): void {
    const vm = process.getBuiltinModule("vm");
    this.context ??= contextWithGc();
    vm.runInContext("", this.context);
    vm.runInContext("globalThis.gc?.()", this.context);
    for (const [handle, reference] of watched) {
      if (reference.deref()?.disposed === false) continue;
      watched.delete(handle);
      release(handle);
    }
  }

  private endTask(): void {
    for (const [handle, reference] of this.watched ?? []) {
      const tensor = reference.deref();
      if (tensor) this.handOver(tensor);
      else release(handle);
    }
    this.watched = undefined;
  }
}
