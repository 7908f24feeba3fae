// A CMake project outside the checkout, whose program is the digits example.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";

const cmake = (...args) => execFileSync("cmake", args, { encoding: "utf8", stdio: "pipe" });

/** `getsSampan` is the CMake code that brings in the package. */
export function project(t, getsSampan) {
  const folder = mkdtempSync(join(tmpdir(), "sampan project-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const [prefix, build] = [join(folder, "prefix"), join(folder, "build")];
  copyFileSync("native/examples/digits.cpp", join(folder, "digits.cpp"));
  writeFileSync(
    join(folder, "CMakeLists.txt"),
    `cmake_minimum_required(VERSION 3.24)
     project(Digits CXX)
     ${getsSampan}
     add_executable(digits digits.cpp)
     target_link_libraries(digits PRIVATE sampan::sampan)`,
  );
  for (const name of ["train-images-idx3-ubyte", "train-labels-idx1-ubyte"]) {
    writeFileSync(join(folder, name), gunzipSync(readFileSync(`python/sampan/data/${name}.gz`)));
  }
  return {
    prefix,
    install: (tree, ...options) => cmake("--install", tree, "--prefix", prefix, ...options),
    configure: (...options) =>
      cmake("-GNinja", "-S", folder, "-B", build, `-DCMAKE_PREFIX_PATH=${prefix}`, ...options),
    build: (target = "all") => cmake("--build", build, "--target", target),
    /** Trains the network, and gives its last accuracy. */
    train(...device) {
      const args = [folder, join(folder, "digits.safetensors"), ...device];
      const printed = execFileSync(join(build, "digits"), args, {
        encoding: "utf8",
        stdio: "pipe",
      });
      return Number(printed.trim().split(" ").at(-1));
    },
  };
}
