// What only the system's package manager can install.

import { Failure, missing } from "../failure.js";
import { which } from "../programs.js";

export function requireCompiler() {
  if (process.env.CXX || which("c++", "g++", "clang++")) return;
  throw missing("a C++20 compiler", { debian: "g++", mac: "xcode-select --install" });
}

export const chromium = () =>
  browser("Chromium", "SAMPAN_CHROMIUM", { debian: "chromium", cask: "google-chrome" }, [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  ]);

export const firefox = () =>
  browser("Firefox", "SAMPAN_FIREFOX", { debian: "firefox-esr", cask: "firefox" }, [
    "firefox-esr",
    "firefox",
    "/Applications/Firefox.app/Contents/MacOS/firefox",
  ]);

/**
 * @param {string} name
 * @param {string} variable The setting that names the program, in place of the usual `programs`.
 * @param {{debian: string, cask: string}} packages
 * @param {string[]} programs
 */
function browser(name, variable, { debian, cask }, programs) {
  const chosen = process.env[variable];
  const found = chosen ? which(chosen) : which(...programs);
  if (found) return found;
  if (chosen) throw new Failure(`${variable} is ${chosen}, which is not a program.`);
  throw missing(`${name}, on PATH or in ${variable}`, {
    debian,
    mac: `brew install --cask ${cask}`,
  });
}
