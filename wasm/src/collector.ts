/**
 * Frees the tensors that no scope holds, once the garbage collector finds them unreachable. To the
 * collector a tensor is a few bytes, so it is also told how much the core's memory has grown.
 */
import { liveTensors, release } from "./bridge.js";
import { $bytesInUse } from "./generated/ops.js";
import { Poller } from "./poller.js";
import type { Tensor } from "./tensor.js";

/** Finalizers run as tasks: never in a synchronous loop, nor in one that awaits only microtasks. */
const finalizers = new FinalizationRegistry(release);
const poller = Poller.create((tensor) => finalizers.register(tensor, tensor.handle));

/** Registering costs more than a small op, so it waits: most of these are disposed by then. */
const unregistered: Tensor[] = [];
const MOST_UNREGISTERED = 256;
let isTurnOpen = false;

/** The collector hears of growth in steps of at least this size. */
const STEP_BYTES = 2 ** 26;
const MOST_BALLAST_BYTES = 2 ** 30;
/** A generous estimate of what a tensor takes apart from its elements. */
const TENSOR_BYTES = 1024;
let reportedBytes = 0;

export function leaveToCollector(tensor: Tensor): void {
  if (unregistered.push(tensor) === MOST_UNREGISTERED) register();
  if (isTurnOpen) return;
  isTurnOpen = true;
  queueMicrotask(endTurn);
}

function register(): void {
  for (const tensor of unregistered) {
    if (!tensor.disposed && !poller?.watch(tensor)) finalizers.register(tensor, tensor.handle);
  }
  unregistered.length = 0;
}

const heldBytes = () => $bytesInUse() + TENSOR_BYTES * liveTensors();

/** Runs when the code that left tensors to the collector has awaited or returned. */
function endTurn(): void {
  isTurnOpen = false;
  register();
  const bytes = heldBytes();
  const growth = bytes - reportedBytes;
  const hasCollected = poller?.endTurn(growth >= STEP_BYTES);
  if (growth >= STEP_BYTES) {
    if (!hasCollected) addBallast(growth);
    reportedBytes = heldBytes();
  } else if (growth < 0) reportedBytes = bytes;
}

/** Counts the buffers that a browser's own code will read, which only a full collection frees. */
export class PassedBytes {
  #bytes = 0;
  /** One that nothing holds may be freed by a minor collection, and then starts no full one. */
  ballast?: ArrayBuffer;

  add(bytes: number): void {
    this.#bytes += bytes;
    if (this.#bytes < STEP_BYTES / 8) return;
    this.#bytes = 0;
    this.ballast = addBallast(STEP_BYTES);
  }
}

/**
 * Engines count an ArrayBuffer towards their next full collection, and a large one that is never
 * written takes no physical memory. Twice the growth makes each step cross V8's threshold.
 */
function addBallast(growth: number): ArrayBuffer | undefined {
  try {
    const ballast = new ArrayBuffer(Math.min(2 * growth, MOST_BALLAST_BYTES));
    // A registered object outlasts the minor collections, which finalize nothing. 0 is no handle.
    finalizers.register(ballast, 0);
    return ballast;
  } catch {
    // An engine collects before it refuses a buffer, which is all that was wanted.
    return undefined;
  }
}
