// The routes that a machine with conda never takes, against local stand-ins.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, realpathSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { which } from "../../scripts/programs.js";
import { python } from "../../scripts/tools/python.js";
import { buildTools } from "../../scripts/tools/venvs.js";
import { scratch } from "./scratch.js";

const programs = scratch();
symlinkSync(which("git"), join(programs, "git"));
symlinkSync((await python()).path, join(programs, "python3"));

/** Tagged repositories under one folder, which Git reads in place of https://. */
function upstream(repositories) {
  const folder = scratch();
  for (const [name, [tag, files]] of Object.entries(repositories)) {
    const cwd = scratch(files);
    const identity = ["-c", "user.name=a", "-c", "user.email=a@example.com"];
    const git = (...args) => execFileSync("git", [...identity, ...args], { cwd, stdio: "pipe" });
    git("init");
    git("add", ".");
    git("commit", "--message=release");
    git("tag", tag);
    git("clone", "--bare", ".", join(folder, `${name}.git`));
  }
  return folder;
}

const mirror = upstream({
  "github.com/emscripten-core/emsdk": ["4.0.9", { emsdk: '#!/bin/sh\necho "$@" >> "$0.log"' }],
  "github.com/xtensor-stack/xsimd": ["14.2.0", { "include/xsimd/xsimd.hpp": "", "test/a": "" }],
  "github.com/nlohmann/json": ["v3.12.0", { "include/nlohmann/json.hpp": "" }],
});

/** An empty cache, and a PATH without conda. */
function environment(path = []) {
  return {
    PATH: [programs, ...path].join(":"),
    SAMPAN_CACHE: scratch(),
    GIT_ALLOW_PROTOCOL: "file",
    GIT_CONFIG_COUNT: "1",
    GIT_CONFIG_KEY_0: `url.file://${mirror}/.insteadOf`,
    GIT_CONFIG_VALUE_0: "https://",
  };
}

/** What the tool's function returns in a new process. */
function install(tool, ...path) {
  const module = new URL(`../../scripts/tools/${tool}.js`, import.meta.url);
  const program = `import { ${tool} } from "${module}"; console.log(JSON.stringify(await ${tool}()))`;
  const env = environment(path);
  const args = ["--input-type=module", "--eval", program];
  const found = JSON.parse(execFileSync(process.execPath, args, { env, stdio: "pipe" }));
  return { found, cache: env.SAMPAN_CACHE };
}

function emcc(version, binaryen) {
  return scratch({
    emcc: "",
    "emscripten-version.txt": `"${version}"`,
    "em-config": '#!/bin/sh\necho "$0.binaryen"',
    "em-config.binaryen/bin/wasm-opt": `#!/bin/sh\necho "wasm-opt version ${binaryen}"`,
  });
}

test("a suitable emcc on PATH is taken, with its libraries in the cache", () => {
  const home = emcc("4.0.9", 123);
  const { found, cache } = install("emscripten", home);
  assert.equal(found.home, realpathSync(home));
  assert.ok(found.env.EM_CACHE.startsWith(cache));
});

for (const [version, binaryen] of [
  ["3.1.6", 123],
  ["4.0.9", 117],
]) {
  test(`Emscripten ${version} with Binaryen ${binaryen} is passed over for emsdk`, () => {
    const { found } = install("emscripten", emcc(version, binaryen));
    const calls = readFileSync(join(found.home, "../../emsdk.log"), "utf8");
    assert.equal(calls, "install 4.0.9\nactivate 4.0.9\n");
  });
}

const cmake = join(await buildTools(), "cmake");
const installHeaders = (env) =>
  execFileSync(cmake, ["-P", "cmake/headers.cmake"], { env, stdio: "pipe" });

test("without conda, the headers come from their repositories, and nothing else does", () => {
  const env = environment();
  installHeaders(env);
  const [folder] = readdirSync(env.SAMPAN_CACHE).sort();
  const found = readdirSync(join(env.SAMPAN_CACHE, folder)).sort();
  assert.deepEqual(found, [".installed", "nlohmann", "xsimd"]);
});

test("headers that cannot be had are named, with the line that failed", () => {
  const env = { ...environment(), GIT_CONFIG_KEY_0: `url.file://${scratch()}/.insteadOf` };
  assert.throws(() => installHeaders(env), /Cannot install xsimd[\s\S]*git clone/);
});
