// The NumPy in dist/wheels, downloaded or compiled here. The expected values are native NumPy's.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { loadPyodide } from "pyodide";
import { lock } from "../../python/host/lock.js";

const read = (name) => readFileSync(new URL(`../../dist/wheels/${name}`, import.meta.url));

const pyodide = await loadPyodide();
pyodide.FS.writeFile("/tmp/numpy.whl", read(lock.packages.numpy.file_name));
pyodide.runPython(`
import importlib, io, site, zipfile
zipfile.ZipFile("/tmp/numpy.whl").extractall(site.getsitepackages()[0])
importlib.invalidate_caches()
import numpy as np
a = np.array([[1.0, 2.0], [3.0, 4.0]])
`);

for (const [code, printed] of [
  ["np.loadtxt(io.StringIO('1 2\\n3 4.5'))", "[[1.  2. ]\n [3.  4.5]]"],
  ["np.random.seed(7) or np.random.rand(2).tolist()", "[0.07630828937395717, 0.7799187922401146]"],
  ["np.random.default_rng(1).normal(size=2)", "[0.34558419 0.82161814]"],
  ["np.linalg.inv(a)", "[[-2.   1. ]\n [ 1.5 -0.5]]"],
  ["np.linalg.svd(a).S", "[5.4649857  0.36596619]"],
  ["np.fft.rfft([0, 1, 2, 3])", "[ 6.+0.j -2.+2.j -2.+0.j]"],
  ["repr(np.float32([1, 2]) / 7)", "array([0.14285715, 0.2857143 ], dtype=float32)"],
  // Where NumPy believes that it has backtrace(), it calls it for a large temporary.
  ["(np.ones(1 << 17) * 2 + 1).sum()", "393216.0"],
]) {
  test(code, () => assert.equal(pyodide.runPython(`str(${code})`), printed));
}

test("numpy.testing works without NumPy's own tests", () => {
  assert.throws(() => pyodide.runPython("np.testing.assert_allclose(a, a + 1)"), {
    type: "AssertionError",
  });
});

test("a C++ exception becomes a Python one, and NumPy goes on", () => {
  // The output takes no memory, so the allocation that fails is that of the FFT's plan, in C++.
  const hugeTransform = `
n = 2**27 - 1
np.fft.fft(a[0] + 0j, n, out=np.lib.stride_tricks.as_strided(np.empty(1, complex), [n], [0]))`;
  assert.throws(() => pyodide.runPython(hugeTransform), { message: /_raw_fft.*\nMemoryError\n$/s });
  assert.equal(pyodide.runPython("float(a.sum())"), 10);
});
