/** The WebAssembly module, in terms of encoded messages. JavaScript and Python both call it here. */
import type { Core } from "./generated/core.js";
import { ErrorKind, Tag } from "./generated/enums.js";

export type Words = number[];

/** A function that the core may call. `invoke` returns null to report that it threw. */
export interface Callback {
  invoke(words: Words): ArrayLike<number> | null;
  forget?(): void;
}

/** Requests up to this long reuse one buffer. */
const RESERVED_WORDS = 1024;
const TOO_LONG = new TextEncoder().encode("allocate: out of memory for the arguments");

let core: Core;
let doubles = new Float64Array();
let requestAt = 0;
let requestRoom = 0;
const callbacks = new Map<number, Callback>();
let registered = 0;

export function connect(module: Core): void {
  core = module;
  core.connect((id, address, length) => {
    const result = callbacks.get(id)?.invoke(readWords(address, length));
    return result && writeRequest(result) ? result.length : -1;
  }, forget);
}

export function loadedCore(): Core {
  return core;
}

/** Runs an op on the first `length` words. The result is a tensor's handle, or else an encoded reply. */
export function send(op: number, words: ArrayLike<number>, length = words.length): number | Words {
  if (!writeRequest(words, length)) {
    return [Tag.Error, ErrorKind.Memory, Tag.Text, TOO_LONG.length, ...TOO_LONG];
  }
  return core.call(op, length) || readWords(core.replyAddress(), core.replyLength());
}

/** The bytes of a live, contiguous tensor. The next call into the core may invalidate them. */
export function bytesOf(handle: number): Uint8Array {
  const start = core.dataAddress(handle);
  return new Uint8Array(core.wasmMemory.buffer, start, core.dataLength(handle));
}

export function release(handle: number): void {
  core.release(handle);
}

export function liveTensors(): number {
  return core.tensors();
}

export function heapBytes(): number {
  return core.heapBytes();
}

/** Keeps a callback until the core forgets it, and returns the number that stands for it. */
export function register(callback: Callback): number {
  callbacks.set(++registered, callback);
  return registered;
}

export function lastRegistered(): number {
  return registered;
}

/** For the callbacks of a request that was never sent. */
export function forgetAfter(mark: number): void {
  for (let id = registered; id > mark; id--) forget(id);
}

function forget(id: number): void {
  callbacks.get(id)?.forget?.();
  callbacks.delete(id);
}

/** When memory grows, an old view of it becomes empty, or if it is shared just stays short. */
function heapUpTo(end: number): Float64Array {
  if (end > doubles.length) doubles = new Float64Array(core.wasmMemory.buffer);
  return doubles;
}

function writeRequest(words: ArrayLike<number>, length = words.length): boolean {
  const room = Math.max(length, RESERVED_WORDS);
  if (room !== requestRoom) {
    const address = core.reserve(room);
    if (address === 0) return false;
    [requestAt, requestRoom] = [address / 8, room];
  }
  const heap = heapUpTo(requestAt + room);
  for (let i = 0; i < length; i++) heap[requestAt + i] = words[i];
  return true;
}

function readWords(address: number, length: number): Words {
  const heap = heapUpTo(address / 8 + length);
  const words: Words = [];
  for (let i = 0; i < length; i++) words.push(heap[address / 8 + i]);
  return words;
}
