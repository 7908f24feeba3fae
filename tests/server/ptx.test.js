// nvcc lets a kernel call a constexpr function of the host, and drops what that reaches of the
// host compiler's builtins, with no diagnostic. Unoptimised, it leaves a call of a null pointer.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { scratch } from "../scripts/scratch.js";
import { tools } from "./python.js";

/** The functions that kernels reach and that call through a pointer, which none has reason to. */
function withDroppedCalls(file) {
  const [code] = readFileSync(file, "latin1").split(/^\s*\.section/m);
  const bodies = new Map();
  const reached = new Set();
  for (const body of code.split(/^(?=(?:\.\w+ )*\.(?:func|entry) )/m)) {
    const [, kind, name] = body.match(/^(?:\.\w+ )*\.(func|entry) +(?:\(.*?\) )?([\w$]+)/) ?? [];
    // A definition comes after its declaration.
    bodies.set(name, body);
    if (kind === "entry") reached.add(name);
  }
  assert.ok(reached.size > 0, `${file} has no kernel`);
  for (const name of reached) {
    for (const [callee] of bodies.get(name).matchAll(/(?<=call\.uni.*\n\s*)[\w$]+/g)) {
      reached.add(callee);
    }
  }
  return [...reached].filter((name) => bodies.get(name).includes(".callprototype"));
}

test("the search finds what std::gcd reaches", () => {
  const folder = scratch({
    "gcd.cu": "#include <numeric>\n__global__ void f(long* x) { *x = std::gcd(*x, x[1]); }",
  });
  const [source, ptx] = ["gcd.cu", "gcd.ptx"].map((name) => join(folder, name));
  const options = ["-ccbin=c++", "-std=c++20", "--expt-relaxed-constexpr", "-G", "-ptx"];
  execFileSync(join(tools, "bin/nvcc"), [...options, source, "-o", ptx]);
  assert.match(withDroppedCalls(ptx).join(), /countr_zero/);
});

test("no kernel reaches a builtin of the host", () => {
  const built = "build/server/native/cuda/CMakeFiles/sampan_ptx.dir";
  for (const source of readdirSync("native/cuda").filter((name) => name.endsWith(".cu"))) {
    assert.deepEqual(withDroppedCalls(join(built, source.replace(/cu$/, "ptx"))), [], source);
  }
});
