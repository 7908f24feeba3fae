/** CPython's C API, as Pyodide's module exports it. An object is its address, and 0 is an error. */
import type { PyodideAPI } from "pyodide";

export type Address = number;

type Functions =
  | "Py_DecRef"
  | "Py_EnterRecursiveCall"
  | "Py_FinalizeEx"
  | "Py_IncRef"
  | "Py_LeaveRecursiveCall"
  | "PyBool_FromLong"
  | "PyCFunction_NewEx"
  | "PyContextVar_Get"
  | "PyErr_Clear"
  | "PyFloat_AsDouble"
  | "PyFloat_FromDouble"
  | "PyImport_AddModule"
  | "PyList_GetItem"
  | "PyList_New"
  | "PyList_SetItem"
  | "PyList_Size"
  | "PyLong_AsLong"
  | "PyLong_AsLongAndOverflow"
  | "PyLong_FromDouble"
  | "PyModule_AddObjectRef"
  | "PyObject_CallOneArg"
  | "PyObject_GetAttr"
  | "PyObject_Vectorcall"
  | "PyTuple_GetItem"
  | "PyTuple_Size"
  | "PyType_FromSpec"
  | "PyType_GenericAlloc"
  | "PyType_GetSlot"
  | "PyType_IsSubtype"
  | "PyUnicode_AsUTF8AndSize"
  | "PyUnicode_InternFromString"
  | "PyMem_RawMalloc";

type Objects =
  | "_Py_EllipsisObject"
  | "_Py_NoneStruct"
  | `Py${"Bool" | "Float" | "List" | "Long" | "Slice" | "Tuple" | "Unicode"}_Type`;

export type CApi = Record<`_${Functions}`, (...args: number[]) => number> &
  Record<`_${Objects}`, Address> & {
    /** These three are replaced when the memory grows. */
    HEAPU8: Uint8Array;
    HEAPU32: Uint32Array;
    HEAPF64: Float64Array;
    wasmTable: WebAssembly.Table;
    /** A C pointer to `f`. In `signature`, the result comes first, and `i` is an int or an address. */
    addFunction(f: (...args: number[]) => unknown, signature: string): Address;
    stringToNewUTF8(text: string): Address;
    /** Sets Python's error to a JsException. */
    handle_js_error(error: unknown): void;
  };

export function cApiOf(pyodide: PyodideAPI): CApi {
  return (pyodide as unknown as { _module: CApi })._module;
}

/** A C struct of ints, addresses and strings, which is never freed. */
export function struct(c: CApi, ...fields: (number | string)[]): Address {
  const words = fields.map((field) =>
    typeof field === "string" ? c.stringToNewUTF8(field) : field,
  );
  const address = c._PyMem_RawMalloc(4 * words.length);
  c.HEAPU32.set(words, address >>> 2);
  return address;
}

/** Element `i` of an array of ints or addresses, with the sign that calls into C give it. */
export function wordAt(c: CApi, address: Address, i = 0): number {
  return c.HEAPU32[(address >>> 2) + i] | 0;
}

export function typeOf(c: CApi, object: Address): Address {
  return wordAt(c, object, 1);
}

const METH_FASTCALL = 0x80;

/** A built-in function. `body` gets the array of its arguments, and gives a new reference. */
export function builtin(
  c: CApi,
  name: string,
  body: (args: Address, count: number) => Address,
): Address {
  const entry = c.addFunction((_self, args, count) => {
    try {
      return body(args, count);
    } catch (error) {
      // An exception that passed through the interpreter would end it.
      c.handle_js_error(error);
      return 0;
    }
  }, "iiii");
  return c._PyCFunction_NewEx(struct(c, name, entry, METH_FASTCALL, 0), 0, 0);
}
