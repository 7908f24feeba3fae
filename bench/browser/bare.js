// The worker of bare.html: Pyodide as npm ships it.
import { loadPyodide } from "../../node_modules/pyodide/pyodide.mjs";

const pyodide = await loadPyodide();
postMessage(pyodide.runPython("1 + 1"));
