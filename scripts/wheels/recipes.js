// What is compiled where Pyodide's distribution cannot be reached. The versions of the packages are
// those of its lock file.

/**
 * @typedef {object} Recipe
 * @property {string[]} [meson] options for a package that Meson builds; the others use setuptools
 * @property {string[]} [settings] for the package's build back end
 * @property {string[]} [libraries] the rows of `libraries` that it links
 * @property {boolean} [numpy] whether it needs NumPy's headers
 * @property {Record<string, string>} [drop] a line to take out of a file of the wheel
 */

/** @type {Record<string, Recipe>} */
export const recipes = {
  numpy: {
    meson: ["-Dblas=none", "-Dlapack=none", "-Ddisable-optimization=true"],
    settings: ["install-args=--tags=runtime,python-runtime,devel,tests"],
  },
  pillow: {
    libraries: ["zlib", "libjpeg-turbo", "freetype"],
    settings: ["platform-guessing=disable", "zlib=enable", "jpeg=enable", "freetype=enable"],
  },
  kiwisolver: {},
  contourpy: { meson: ["-Dwerror=false"] },
  matplotlib: {
    libraries: ["freetype", "qhull"],
    numpy: true,
    // It would start a thread, only to say that listing the fonts takes a while.
    drop: { "matplotlib/font_manager.py": "timer.start()" },
  },
  pandas: { meson: [], numpy: true },
};

/** What builds them, beside the NumPy that runs on this machine. */
export const tools = [
  "certifi==2026.1.4",
  "cmake==4.4.5",
  "cppy==1.3.1",
  "cython==3.0.12",
  "meson==1.13.1",
  "meson-python==0.18.0",
  "ninja==1.13.2",
  "pybind11==2.13.6",
  "setuptools==80.9.0",
  "setuptools-scm==8.3.1",
  "versioneer==0.29",
];

/**
 * A C library, from its upstream archive in Debian's pool. CMake builds it in `out`.
 * @typedef {object} Library
 * @property {string} archive
 * @property {string} sha256
 * @property {string[]} [cmake] options
 * @property {string} [built] the static library's file
 * @property {string} [installed] the name by which packages look for it, if that is another
 * @property {string[]} headers the folders that hold them
 */

/** @type {Record<string, Library>} */
export const libraries = {
  zlib: {
    archive: "z/zlib/zlib_1.2.13.dfsg.orig.tar.bz2",
    sha256: "71feb7947e3c00ef125f83b79a4e529bde31171e5babe48b391f06758d1ab0a1",
    // Pyodide has zlib's code, so an empty library will do.
    installed: "libz.a",
    headers: ["."],
  },
  "libjpeg-turbo": {
    archive: "libj/libjpeg-turbo/libjpeg-turbo_2.1.5.orig.tar.gz",
    sha256: "254f3642b04e309fee775123133c6464181addc150499561020312ec61c1bf7c",
    built: "libjpeg.a",
    headers: [".", "out"],
    cmake: ["-DWITH_SIMD=OFF", "-DWITH_TURBOJPEG=OFF", "-DENABLE_SHARED=OFF"],
  },
  freetype: {
    archive: "f/freetype/freetype_2.12.1+dfsg.orig.tar.xz",
    sha256: "7dedb6b9adf331559daea614a83b8de42a753e685ec8e1c4bdb4529eb880b0d1",
    built: "libfreetype.a",
    headers: ["include", "out/include"],
    cmake: ["ZLIB", "BZIP2", "PNG", "HARFBUZZ", "BROTLI"].map((name) => `-DFT_DISABLE_${name}=ON`),
  },
  qhull: {
    archive: "q/qhull/qhull_2020.2.orig.tar.gz",
    sha256: "b5c2d7eb833278881b952c8a52d20179eab87766b00b865000469a45c1838b7e",
    built: "libqhullstatic_r.a",
    installed: "libqhull_r.a",
    headers: ["src"],
  },
};
