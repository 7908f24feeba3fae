import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/** Gives pages a software adapter. */
export const WEBGPU = ["--enable-unsafe-webgpu"];

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

/** `flags` are more of its options, such as `WEBGPU`. */
export function launchChromium(flags = []) {
  const { SAMPAN_CHROMIUM, PATH } = process.env;
  const candidates = PATH.split(delimiter).flatMap((dir) => NAMES.map((name) => join(dir, name)));
  const executablePath = SAMPAN_CHROMIUM || candidates.find((path) => existsSync(path));
  if (!executablePath) throw new Error("Put Chromium on PATH, or set SAMPAN_CHROMIUM to it.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic", ...flags] });
}
