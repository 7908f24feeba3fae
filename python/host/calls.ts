/**
 * The extension module `_sampan_calls`, with `Handle`, `call` and `shortcut` of `Transport`. It is
 * written against the C API, since a call through Pyodide's proxies costs more than a small op.
 */
import type { PyodideAPI } from "pyodide";
import { release, send, type Words } from "../../wasm/src/bridge.js";
import { callbacksRun, dropForgotten } from "./bridge.js";
import { type Address, builtin, type CApi, cApiOf, struct, typeOf, wordAt } from "./c-api.js";
import { decodePlain, Encoder, handleSlot, isPlain, listOf } from "./values.js";

const [TP_DEALLOC, TP_MEMBERS, TP_FREE] = [52, 72, 74];
const [T_DOUBLE, TPFLAGS_BASETYPE] = [4, 1 << 10];

export function addCallsModule(pyodide: PyodideAPI): void {
  const c = cApiOf(pyodide);
  const Handle = handleType(c);
  const members = {
    Handle,
    call: builtin(c, "call", (args) => call(c, wordAt(c, args, 0), wordAt(c, args, 1))),
    shortcut: builtin(c, "shortcut", (args) => shortcut(c, Handle, args)),
  };
  const module = c._PyImport_AddModule(c.stringToNewUTF8("_sampan_calls"));
  for (const [name, member] of Object.entries(members))
    c._PyModule_AddObjectRef(module, c.stringToNewUTF8(name), member);
}

function handleType(c: CApi): Address {
  const frees: ((tensor: Address) => void)[] = [];
  const dealloc = c.addFunction((tensor) => {
    const type = typeOf(c, tensor);
    const free = c._PyType_GetSlot(type, TP_FREE);
    release(c.HEAPF64[handleSlot(tensor)]);
    frees[free] ??= c.wasmTable.get(free);
    frees[free](tensor);
    c._Py_DecRef(type);
    dropForgotten();
  }, "vi");
  const members = struct(c, "_handle", T_DOUBLE, 8, 0, 0, ...Array(5).fill(0));
  const slots = struct(c, TP_DEALLOC, dealloc, TP_MEMBERS, members, 0, 0);
  return c._PyType_FromSpec(struct(c, "_sampan_calls.Handle", 16, 0, TPFLAGS_BASETYPE, slots));
}

function call(c: CApi, op: Address, list: Address): Address {
  const words = new Float64Array(c._PyList_Size(list));
  for (let i = 0; i < words.length; i++) words[i] = c._PyFloat_AsDouble(c._PyList_GetItem(list, i));
  const reply = send(c._PyLong_AsLong(op), words);
  dropForgotten();
  return typeof reply === "number" ? c._PyFloat_FromDouble(reply) : floatsOf(c, reply);
}

function floatsOf(c: CApi, words: Words): Address {
  return listOf(c, words.length, (i) => c._PyFloat_FromDouble(words[i]));
}

function shortcut(c: CApi, Handle: Address, given: Address): Address {
  const [general, decode, dialect] = [0, 1, 2].map((i) => wordAt(c, given, i));
  for (const kept of [general, decode, dialect]) c._Py_IncRef(kept);
  const encoder = new Encoder(c, Handle);
  const resultName = c._PyUnicode_InternFromString(c.stringToNewUTF8("result_type"));
  const cell = struct(c, 0);

  function dialectBits(): number {
    c._PyContextVar_Get(dialect, 0, cell);
    const bits = c._PyLong_AsLong(wordAt(c, cell));
    c._Py_DecRef(wordAt(c, cell));
    return bits;
  }

  function adopt(handle: number): Address {
    const type = c._PyObject_GetAttr(Handle, resultName);
    const tensor = type && c._PyType_GenericAlloc(type, 0);
    if (tensor === 0) release(handle);
    else c.HEAPF64[handleSlot(tensor)] = handle;
    c._Py_DecRef(type);
    return tensor;
  }

  function decodeInPython(reply: Words): Address {
    const words = floatsOf(c, reply);
    const result = words && c._PyObject_CallOneArg(decode, words);
    c._Py_DecRef(words);
    return result;
  }

  return builtin(c, "call", (args, count) => {
    const words: Words = [];
    for (let i = 1; i < count; i++) {
      if (!encoder.encode(wordAt(c, args, i), words))
        return c._PyObject_Vectorcall(general, args, count, 0);
    }
    const before = callbacksRun;
    const reply = send(c._PyLong_AsLong(wordAt(c, args)) + dialectBits(), words);
    dropForgotten();
    if (typeof reply === "number") return adopt(reply);
    // Python's own decoder also lets go of what the callbacks gave.
    const isQuick = callbacksRun === before && isPlain(reply);
    return isQuick ? decodePlain(c, reply) : decodeInPython(reply);
  });
}
