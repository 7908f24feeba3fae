// The C libraries that Pillow and Matplotlib link.
import { copyFile, cp, mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { checked } from "../../python/host/wheels.js";
import { cached } from "../cache.js";
import { capture } from "../programs.js";
import { crossTools, target } from "./cross.js";
import { libraries } from "./recipes.js";

const pool = `${process.env.SAMPAN_DEBIAN_MIRROR || "https://deb.debian.org/debian"}/pool/main`;

/**
 * @param {string} name a row of `libraries`
 * @returns {Promise<string>} the folder that has its `include` and `lib`
 */
export function compileLibrary(name) {
  const { archive, sha256, cmake = [], built, headers, installed } = libraries[name];
  return cached(`${name}-wasm`, [target, libraries[name]], async (folder) => {
    const source = join(folder, "source");
    await unpack(`${pool}/${archive}`, sha256, source);
    const library = join(folder, `lib/${installed ?? built}`);
    await mkdir(join(folder, "lib"));
    if (built) await copyFile(await build(source, cmake, built), library);
    else await writeFile(library, "!<arch>\n");
    for (const each of headers) await copyHeaders(join(source, each), join(folder, "include"));
    await rm(source, { recursive: true });
  });
}

/**
 * @param {string} source
 * @param {string[]} options for CMake
 * @param {string} file
 */
async function build(source, options, file) {
  const { home, env } = await crossTools();
  const flags = [...target.compile, "-O2", "-fvisibility=hidden"].join(" ");
  const settings = [`-DCMAKE_C_FLAGS=${flags}`, "-DCMAKE_POLICY_VERSION_MINIMUM=3.5", ...options];
  const here = { cwd: source, env };
  await capture([join(home, "emcmake"), "cmake", "-GNinja", "-Bout", ...settings], here);
  await capture(["cmake", "--build", "out", "--target", file], here);
  return join(source, "out", file);
}

/**
 * @param {string} url
 * @param {string} sha256
 * @param {string} folder
 */
async function unpack(url, sha256, folder) {
  await mkdir(folder);
  await writeFile(join(folder, "archive"), await checked(url, sha256));
  await capture(["tar", "--extract", "--strip-components=1", "--file=archive"], { cwd: folder });
}

/**
 * The libraries' own rules for installing would first build their programs and tests.
 * @param {string} from
 * @param {string} to
 */
async function copyHeaders(from, to) {
  for (const file of await readdir(from, { recursive: true })) {
    if (file.endsWith(".h")) await cp(join(from, file), join(to, file));
  }
}
