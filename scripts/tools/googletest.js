import { existsSync } from "node:fs";
import { join } from "node:path";
import { cached } from "../cache.js";
import { missing } from "../failure.js";
import { once } from "../once.js";
import { unpack } from "./debian.js";
import { installFromAny } from "./fallback.js";
import { clone } from "./git.js";

const debian = "/usr/src/googletest";
const tag = "v1.17.0";

/** GoogleTest's sources. A binary would not do, since it is compiled for WebAssembly too. */
export const googletest = once(async () => (existsSync(debian) ? debian : installGoogletest()));

export async function installGoogletest() {
  const failure = missing("GoogleTest's sources", {
    debian: "googletest",
    mac: "xcode-select --install",
  });
  const folder = await cached("googletest", [tag, debian], (folder) => {
    const sources = {
      "the system's packages": () => unpack(["googletest"], folder),
      Git: () => clone("github.com/google/googletest", tag, join(folder, debian)),
    };
    return installFromAny(folder, sources, failure);
  });
  return join(folder, debian);
}
