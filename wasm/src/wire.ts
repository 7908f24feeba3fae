/** JavaScript's values in the format of core/src/bridge/wire.h. */
import { forgetAfter, lastRegistered, register, send, type Words } from "./bridge.js";
import { errorFrom, SampanError } from "./errors.js";
import { dtypes, Tag } from "./generated/enums.js";
import { isTensor, tensorOwning } from "./handles.js";
import type { Complex } from "./types.js";

/** The core refuses less than this. The limit here only stops an array that contains itself. */
const MAX_DEPTH = 100;

/** Far more would be fatal to the engine. Typed arrays reach `toTensor` by another way. */
export const MAX_ITEMS = 50_000_000;

const encoder = new TextEncoder();
/** A new array for each name of a rule or a dtype would cost more than a small op. */
const shortText = new Uint8Array(256);

/** What a callback threw, on its way through the core. */
let thrown: unknown;

/** Runs op number `op`. */
export function call(op: number, name: string, args: readonly unknown[]): unknown {
  const words: Words = [];
  const mark = lastRegistered();
  try {
    for (const arg of args) encode(arg, words, name);
  } catch (error) {
    forgetAfter(mark);
    throw error;
  }
  const reply = send(op, words);
  return typeof reply === "number" ? tensorOwning(reply) : decode(reply);
}

export function isComplex(value: object): value is Complex {
  return (
    "re" in value && "im" in value && Number(value.re) === value.re && Number(value.im) === value.im
  );
}

function encode(value: unknown, words: Words, name: string, depth = 0): void {
  if (isTensor(value)) words.push(Tag.Tensor, value.handle);
  else if (typeof value === "number") words.push(Tag.Number, value);
  else if (value === undefined) words.push(Tag.Omitted);
  else if (value === null) words.push(Tag.None);
  else if (typeof value === "boolean") words.push(Tag.Bool, Number(value));
  else if (typeof value === "string") encodeText(value, words);
  else if (typeof value === "bigint") {
    if (BigInt.asIntN(64, value) !== value) {
      throw new SampanError("Value", `${name}: ${value} does not fit in int64`);
    }
    words.push(Tag.LongInt, Number(value >> 32n), Number(BigInt.asUintN(32, value)));
  } else if (Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value)) {
    if (depth > MAX_DEPTH) throw new SampanError("Value", `${name}: arrays are nested too deeply`);
    const items = value as ArrayLike<unknown>;
    if (words.length / 2 + items.length > MAX_ITEMS) {
      const limit = `arrays may hold ${MAX_ITEMS} items in all; use a typed array with toTensor`;
      throw new SampanError("Value", `${name}: ${limit}`);
    }
    words.push(Tag.List, items.length);
    for (let i = 0; i < items.length; i++) encode(items[i], words, name, depth + 1);
  } else if (typeof value === "function") {
    words.push(Tag.Callback, register({ invoke: (args) => answer(value, args, name) }));
  } else if (typeof value === "object" && isComplex(value)) {
    words.push(Tag.Complex, value.re, value.im);
  } else {
    const kind = Object.prototype.toString.call(value);
    throw new SampanError("Argument", `${name}: cannot take ${kind} as an argument`);
  }
}

function encodeText(text: string, words: Words): void {
  // A unit of UTF-16 takes at most three bytes.
  const bytes = 3 * text.length <= shortText.length ? shortText : new Uint8Array(3 * text.length);
  const { written } = encoder.encodeInto(text, bytes);
  words.push(Tag.Text, written);
  for (let i = 0; i < written; i++) words.push(bytes[i]);
}

function answer(callback: CallableFunction, args: Words, name: string): Words | null {
  try {
    const words: Words = [];
    encode(Reflect.apply(callback, undefined, decode(args) as unknown[]), words, name);
    return words;
  } catch (error) {
    thrown = error;
    return null;
  }
}

function decode(words: Words): unknown {
  let at = 0;
  const next = (): unknown => {
    switch (words[at++]) {
      case Tag.Bool:
        return words[at++] !== 0;
      case Tag.Int:
      case Tag.Float:
        return words[at++];
      case Tag.LongInt:
        return (BigInt(words[at++]) << 32n) + BigInt(words[at++]);
      case Tag.Complex:
        return { re: words[at++], im: words[at++] };
      case Tag.DType:
        return dtypes[words[at++]];
      case Tag.Text: {
        const start = at + 1;
        at = start + words[at];
        return new TextDecoder().decode(Uint8Array.from(words.slice(start, at)));
      }
      case Tag.Tensor:
        return tensorOwning(words[at++]);
      case Tag.List:
        return Array.from({ length: words[at++] }, next);
      case Tag.Error:
        throw errorFrom(words[at++], next() as string);
      case Tag.HostError:
        throw thrown;
      default:
        return null;
    }
  };
  return next();
}
