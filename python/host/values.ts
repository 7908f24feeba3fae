/** The common Python values to and from the wire format. `_bridge/wire.py` knows all the others. */
import type { Words } from "../../wasm/src/bridge.js";
import { Tag } from "../../wasm/src/generated/enums.js";
import { type Address, type CApi, struct, typeOf, wordAt } from "./c-api.js";

/** Longer or deeper lists go the long way, which has the limits and their errors. */
const MOST_WORDS = 1 << 22;
const DEEPEST = 16;

/** Where a `Handle` keeps its number: in the double after the object's head. */
export const handleSlot = (tensor: Address) => (tensor >>> 3) + 1;

export class Encoder {
  readonly #c: CApi;
  readonly #handleType: Address;
  /** For a second result of a C function. */
  readonly #cell: Address;

  constructor(c: CApi, handleType: Address) {
    this.#c = c;
    this.#handleType = handleType;
    this.#cell = struct(c, 0);
  }

  /** Appends `value`, unless it is of an uncommon kind. */
  encode(value: Address, words: Words, depth = 0): boolean {
    const c = this.#c;
    const type = typeOf(c, value);
    if (value === c.__Py_NoneStruct) words.push(Tag.None);
    else if (type === c._PyFloat_Type) words.push(Tag.Float, c._PyFloat_AsDouble(value));
    else if (type === c._PyBool_Type) words.push(Tag.Bool, c._PyLong_AsLong(value));
    else if (type === c._PyLong_Type) return this.#integer(value, words);
    else if (type === c._PyUnicode_Type) return this.#text(value, words);
    else if (type === c._PySlice_Type) return this.#slice(value, words);
    else if (type === c._PyTuple_Type)
      return this.#items(value, c._PyTuple_Size(value), c._PyTuple_GetItem, words, depth);
    else if (type === c._PyList_Type)
      return this.#items(value, c._PyList_Size(value), c._PyList_GetItem, words, depth);
    else if (value === c.__Py_EllipsisObject) words.push(Tag.Ellipsis);
    else if (c._PyType_IsSubtype(type, this.#handleType))
      words.push(Tag.Tensor, c.HEAPF64[handleSlot(value)]);
    else return false;
    return true;
  }

  #integer(value: Address, words: Words): boolean {
    words.push(Tag.Int, this.#c._PyLong_AsLongAndOverflow(value, this.#cell));
    return wordAt(this.#c, this.#cell) === 0;
  }

  #text(value: Address, words: Words): boolean {
    const c = this.#c;
    const start = c._PyUnicode_AsUTF8AndSize(value, this.#cell) >>> 0;
    if (start === 0) c._PyErr_Clear();
    const length = wordAt(c, this.#cell);
    if (start === 0 || length > MOST_WORDS) return false;
    words.push(Tag.Text, length);
    for (let i = 0; i < length; i++) words.push(c.HEAPU8[start + i]);
    return true;
  }

  #slice(value: Address, words: Words): boolean {
    const c = this.#c;
    words.push(Tag.Slice);
    // Its start, stop and step follow the object's head.
    for (let i = 2; i < 5; i++) {
      const bound = wordAt(c, value, i);
      const isPlain = bound === c.__Py_NoneStruct || typeOf(c, bound) === c._PyLong_Type;
      if (!isPlain || !this.encode(bound, words)) return false;
    }
    return true;
  }

  #items(
    list: Address,
    size: number,
    itemAt: (list: Address, i: number) => Address,
    words: Words,
    depth: number,
  ): boolean {
    if (depth === DEEPEST || words.length + 2 * size > MOST_WORDS) return false;
    words.push(Tag.List, size);
    for (let i = 0; i < size; i++) {
      if (!this.encode(itemAt(list, i), words, depth + 1)) return false;
    }
    return true;
  }
}

/** Whether a reply holds only None, real numbers and lists. */
export function isPlain(reply: Words): boolean {
  for (let i = 0; i < reply.length; i += reply[i] === Tag.None ? 1 : 2) {
    const tag = reply[i];
    const isNumber = tag === Tag.Float || tag === Tag.Int || tag === Tag.Bool;
    if (!isNumber && tag !== Tag.None && tag !== Tag.List) return false;
  }
  return true;
}

/** The value of such a reply. */
export function decodePlain(c: CApi, reply: Words): Address {
  let at = 0;
  const next = (): Address => {
    const tag = reply[at++];
    if (tag === Tag.None) return c.__Py_NoneStruct;
    const word = reply[at++];
    if (tag === Tag.Float) return c._PyFloat_FromDouble(word);
    if (tag === Tag.Int) return c._PyLong_FromDouble(word);
    return tag === Tag.Bool ? c._PyBool_FromLong(word) : listOf(c, word, next);
  };
  return next();
}

/** `itemAt` gives new references. */
export function listOf(c: CApi, size: number, itemAt: (i: number) => Address): Address {
  const list = c._PyList_New(size);
  for (let i = 0; list !== 0 && i < size; i++) {
    const item = itemAt(i);
    if (item === 0) {
      c._Py_DecRef(list);
      return 0;
    }
    c._PyList_SetItem(list, i, item);
  }
  return list;
}
