// The tools that compile Python extensions and their libraries for Pyodide.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { lock, standardLibrary } from "../../python/host/lock.js";
import { cached } from "../cache.js";
import { Failure } from "../failure.js";
import { once } from "../once.js";
import { capture, pathWith } from "../programs.js";
import { createEnvironment, findConda } from "../tools/conda.js";
import { emscripten } from "../tools/emscripten.js";
import { pip } from "../tools/python.js";
import { tools } from "./recipes.js";

const exceptions = ["-fwasm-exceptions", "-sSUPPORT_LONGJMP=wasm"];

/** All that a wheel depends on, but for its own recipe. */
export const target = {
  python: lock.info.python,
  platform: `pyemscripten_${lock.info.abi_version}_wasm32`,
  tools: [...tools, `numpy==${lock.packages.numpy.version}`],
  // A side module links whatever it lacks, so every probe for a function succeeds. The stub macro
  // is how Meson is told of the one that Pyodide does not have.
  compile: ["-O1", "-fPIC", "-fno-lto", ...exceptions, "-D__stub_backtrace"],
  link: ["-O1", "-sSIDE_MODULE=1", ...exceptions],
};

/** The CPython release that Pyodide is made from, set to build for it, and Emscripten beside it. */
export const crossTools = once(async () => {
  const folder = await cached("wheel-tools", target, async (folder) => {
    const conda = findConda();
    if (!conda) {
      throw new Failure(
        "Compiling the Python packages needs micromamba, mamba or conda. With Homebrew, on Linux " +
          "or macOS:\n  brew install micromamba",
      );
    }
    const bin = join(folder, "python/bin");
    await createEnvironment(conda, join(folder, "python"), [`python=${target.python}`, "pip"]);
    await pip(bin, ["install", "--quiet", "--root-user-action=ignore", ...target.tools]);
    await runScript(bin, "retarget.py", standardLibrary);
  });
  const bin = join(folder, "python/bin");
  const { home, env } = await emscripten();
  return { bin, home, env: { ...env, PATH: pathWith(bin) } };
});

/**
 * @param {string} bin
 * @param {string} name a Python file in this folder
 * @param {string[]} args
 */
export function runScript(bin, name, ...args) {
  return capture([join(bin, "python"), join(import.meta.dirname, name), ...args]);
}

/**
 * The environment in which setuptools cross-compiles.
 * @param {string[]} prefixes where the package's libraries are installed
 */
export async function setuptoolsEnvironment(prefixes) {
  const { home } = await crossTools();
  const [cc, cxx] = [join(home, "emcc"), join(home, "em++")];
  const includes = prefixes.map((at) => `-I${at}/include`);
  const flags = [...target.compile, "-DNDEBUG", "-fvisibility=hidden", ...includes].join(" ");
  return {
    CC: cc,
    CXX: cxx,
    AR: join(home, "emar"),
    LDSHARED: cc,
    LDCXXSHARED: cxx,
    CFLAGS: flags,
    CXXFLAGS: flags,
    LDFLAGS: [...target.link, ...prefixes.map((at) => `-L${at}/lib`)].join(" "),
    // It would find this machine's libraries.
    PKG_CONFIG: "false",
    MPLSETUPCFG: join(import.meta.dirname, "matplotlib.cfg"),
  };
}

/**
 * Writes the file by which Meson cross-compiles.
 * @param {string} path
 */
export async function writeCrossFile(path) {
  const { home, bin } = await crossTools();
  /** @param {string[]} words */
  const list = (...words) => `[${words.map((word) => `'${word}'`).join(", ")}]`;
  await writeFile(
    path,
    `[binaries]
c = ${list(join(home, "emcc"))}
cpp = ${list(join(home, "em++"))}
ar = ${list(join(home, "emar"))}
python = ${list(join(bin, "python"))}
pybind11-config = ${list(join(bin, "pybind11-config"))}

[built-in options]
c_args = ${list(...target.compile)}
cpp_args = ${list(...target.compile)}
c_link_args = ${list(...target.link)}
cpp_link_args = ${list(...target.link)}

[properties]
needs_exe_wrapper = true
skip_sanity_check = true
longdouble_format = 'IEEE_QUAD_LE'

[host_machine]
system = 'emscripten'
cpu_family = 'wasm32'
cpu = 'wasm'
endian = 'little'
`,
  );
}
