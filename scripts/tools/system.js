// What only the system's package manager can install.

import { Failure, missing } from "../failure.js";
import { which } from "../programs.js";

export function requireCompiler() {
  if (process.env.CXX || which("c++", "g++", "clang++")) return;
  throw missing("a C++20 compiler", { debian: "g++", mac: "xcode-select --install" });
}

export function chromium() {
  const chosen = process.env.SAMPAN_CHROMIUM;
  const found = chosen
    ? which(chosen)
    : which(
        "chromium",
        "chromium-browser",
        "google-chrome",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
      );
  if (found) return found;
  if (chosen) throw new Failure(`SAMPAN_CHROMIUM is ${chosen}, which is not a program.`);
  throw missing("Chromium, on PATH or in SAMPAN_CHROMIUM", {
    debian: "chromium",
    mac: "brew install --cask google-chrome",
  });
}
