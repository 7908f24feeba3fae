import { missing } from "../failure.js";
import { which } from "../programs.js";

export function requireCompiler() {
  if (process.env.CXX || which("c++", "g++", "clang++")) return;
  throw missing("a C++20 compiler", { debian: "g++", mac: "xcode-select --install" });
}
