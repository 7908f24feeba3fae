import { existsSync } from "node:fs";
import { cached } from "../cache.js";
import { missing } from "../failure.js";
import { once } from "../once.js";
import { clone } from "./git.js";

const debian = "/usr/src/googletest";
const tag = "v1.17.0";

/** GoogleTest's sources. A binary would not do, since it is compiled for WebAssembly too. */
export const googletest = once(async () => {
  if (existsSync(debian)) return debian;
  return cached("googletest", tag, async (folder) => {
    await clone("github.com/google/googletest", tag, folder).catch(() => {
      throw missing("GoogleTest's sources, which could not be cloned", {
        debian: "googletest",
        mac: "xcode-select --install",
      });
    });
  });
});
