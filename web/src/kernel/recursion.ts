import type { PyodideAPI } from "pyodide";
import { cApiOf } from "../../../python/host/c-api.js";

/**
 * In CPython's units, of which a call that passes through C takes 2 to 5. In Chromium's workers, the
 * stack overflows after 940 at the earliest, by `__lt__` within `sort`.
 */
const C_RECURSION_LIMIT = 800;

/**
 * Python's own limit on calls through C is for a larger stack than a worker's, whose overflow ends
 * the interpreter. It has no setter, so this enters calls that it never leaves.
 */
export function limitRecursion(pyodide: PyodideAPI): void {
  const python = cApiOf(pyodide);
  while (python._Py_EnterRecursiveCall(0) === 0);
  python._PyErr_Clear();
  for (let left = 0; left < C_RECURSION_LIMIT; left++) python._Py_LeaveRecursiveCall();
}
