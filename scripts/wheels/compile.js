import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { runInBackground } from "../background.js";
import { cached } from "../cache.js";
import { Failure } from "../failure.js";
import { capture, pathWith } from "../programs.js";
import { createEnvironment, findConda } from "../tools/conda.js";
import { emscripten } from "../tools/emscripten.js";
import { pip } from "../tools/python.js";
import { lock, standardLibrary } from "./pyodide.js";

const recipe = {
  numpy: lock.packages.numpy.version,
  python: lock.info.python,
  platform: `pyemscripten_${lock.info.abi_version}_wasm32`,
  tools: ["cython==3.0.12", "meson-python==0.18.0", "ninja==1.13.2"],
  options: ["-Dblas=none", "-Dlapack=none", "-Ddisable-optimization=true", "-Doptimization=1"],
  parts: ["runtime", "python-runtime", "tests"],
  // A side module links whatever it lacks, so every probe for a function succeeds. The stub macro
  // is how Meson is told of the one that Pyodide does not have.
  compile: ["-fPIC", "-fwasm-exceptions", "-sSUPPORT_LONGJMP=wasm", "-D__stub_backtrace"],
  link: ["-sSIDE_MODULE=1", "-fwasm-exceptions", "-sSUPPORT_LONGJMP=wasm"],
};

/**
 * NumPy for Pyodide, compiled from its source distribution.
 * @returns {Promise<string>} the wheel's path
 */
export async function compileNumpy() {
  const folder = await cached("numpy-wasm", recipe, async (folder) => {
    const work = join(folder, "work");
    await mkdir(work);
    const bin = await crossPython(work);
    await buildWheel(bin, work, folder);
    await runScript(bin, "trim.py", await wheelIn(folder));
    await rm(work, { recursive: true });
  });
  return wheelIn(folder);
}

/** @param {string} folder */
async function wheelIn(folder) {
  const [wheel] = (await readdir(folder)).filter((name) => name.endsWith(".whl"));
  return join(folder, wheel);
}

/**
 * The CPython release that Pyodide is made from, set to build for it.
 * @param {string} work
 */
async function crossPython(work) {
  const conda = findConda();
  if (!conda) {
    throw new Failure(
      "Compiling NumPy needs micromamba, mamba or conda. With Homebrew, on Linux or macOS:\n" +
        "  brew install micromamba",
    );
  }
  const bin = join(work, "python/bin");
  await createEnvironment(conda, join(work, "python"), [`python=${recipe.python}`, "pip"]);
  await pip(bin, ["install", "--quiet", "--root-user-action=ignore", ...recipe.tools]);
  await runScript(bin, "retarget.py", standardLibrary);
  return bin;
}

/**
 * @param {string} bin
 * @param {string} name
 * @param {string} argument
 */
function runScript(bin, name, argument) {
  return capture([join(bin, "python"), join(import.meta.dirname, name), argument]);
}

/**
 * @param {string} bin
 * @param {string} work
 * @param {string} output
 */
async function buildWheel(bin, work, output) {
  const { home, env } = await emscripten();
  const machine = join(work, "emscripten.ini");
  await writeFile(machine, crossFile(home, bin));
  const settings = [
    `build-dir=${join(work, "build")}`,
    ...[`--cross-file=${machine}`, ...recipe.options].map((option) => `setup-args=${option}`),
    `compile-args=-j${availableParallelism()}`,
    `install-args=--tags=${recipe.parts}`,
  ];
  const command = [
    ...[join(bin, "python"), "-m", "pip", "wheel", `numpy==${recipe.numpy}`, "--verbose"],
    ...["--no-binary=numpy", "--no-build-isolation", "--no-cache-dir", `--wheel-dir=${output}`],
    ...settings.map((setting) => `--config-settings=${setting}`),
  ];
  await runInBackground("NumPy", command, join(output, "build.log"), {
    ...env,
    PATH: pathWith(bin),
    TMPDIR: work,
    _PYTHON_HOST_PLATFORM: recipe.platform,
  });
}

/**
 * @param {string} home
 * @param {string} bin
 */
function crossFile(home, bin) {
  /** @param {string[]} words */
  const list = (...words) => `[${words.map((word) => `'${word}'`).join(", ")}]`;
  return `
[binaries]
c = ${list(join(home, "emcc"))}
cpp = ${list(join(home, "em++"))}
ar = ${list(join(home, "emar"))}
python = ${list(join(bin, "python"))}

[built-in options]
c_args = ${list(...recipe.compile)}
cpp_args = ${list(...recipe.compile)}
c_link_args = ${list(...recipe.link)}
cpp_link_args = ${list(...recipe.link)}

[properties]
needs_exe_wrapper = true
skip_sanity_check = true
longdouble_format = 'IEEE_QUAD_LE'

[host_machine]
system = 'emscripten'
cpu_family = 'wasm32'
cpu = 'wasm'
endian = 'little'
`;
}
