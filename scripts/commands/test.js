import { readdir } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { runAll, select } from "../checklist.js";
import { Failure } from "../failure.js";
import { root } from "../paths.js";
import { run } from "../programs.js";
import { build, nativeTree, threadSanitizerTree, wasmTree, withTests } from "../targets/cmake.js";
import { library } from "../targets/library.js";
import { nativePython, nativeWheel, withSampan } from "../targets/python.js";
import { sanitizedTree } from "../targets/sanitized.js";
import { serverTree } from "../targets/server.js";
import { site } from "../targets/site.js";
import { tarball } from "../targets/tarball.js";
import { wheels } from "../targets/wheels.js";
import { chromium, firefox, webkitDriver } from "../tools/browsers.js";
import { fashionMnist } from "../tools/fashion-mnist.js";
import { pretrainedModels } from "../tools/hub.js";
import { currentNode, oldestNode } from "../tools/nodes.js";
import { jupyterVenv, onnxVenv, testVenv } from "../tools/venvs.js";
import { softwareAdapter } from "../tools/vulkan.js";

const pythonTests = "tests/python/main.py";

/** Each suite builds what it needs. */
const suites = {
  scripts: () => nodeTest("tests/scripts"),
  "core-native": async () => googleTest(await nativeTree()),
  "core-wasm": async () => googleTest(await wasmTree()),
  async js() {
    await library();
    await nodeTest("tests/js");
  },
  async examples() {
    await build(await nativeTree(), "sampan_examples");
    await library();
    await nodeTest("tests/examples");
  },
  async package() {
    const tree = await nativeTree();
    await build(tree, "sampan");
    await nodeTest("tests/package", tree.env);
  },
  async numpy() {
    await wheels();
    await nodeTest("tests/numpy");
  },
  async "python-native"() {
    await run([await nativePython(), pythonTests]);
  },
  async "python-wasm"() {
    await Promise.all([library(), wheels()]);
    await run([process.execPath, "cli/sampan.js", "run", pythonTests]);
  },
  async onnx() {
    const python = await withSampan(await onnxVenv());
    await run([python, "-m", "unittest", "discover", "--start-directory", "tests/onnx"]);
  },
  async api() {
    await build(await nativeTree(), "sampan_cpp_files");
    await library();
    await nodeTest("tests/api", { SAMPAN_PYTHON: await nativePython() });
  },
  async manual() {
    const tree = await nativeTree();
    await build(tree, "sampan");
    await library();
    await nodeTest("tests/manual", { ...tree.env, SAMPAN_PYTHON: await nativePython() });
  },
  async cli() {
    await site();
    await nodeTest("tests/cli");
  },
  async browser() {
    const [jupyter] = await Promise.all([jupyterVenv(), site()]);
    await nodeTest("tests/browser", {
      SAMPAN_CHROMIUM: await chromium(),
      SAMPAN_FASHION_MNIST: await fashionMnist(),
      SAMPAN_JUPYTER_PYTHON: join(jupyter, "python"),
    });
  },
};

const forInstalls = async () => ({
  SAMPAN_CHROMIUM: await chromium(),
  SAMPAN_PYTHON: join(await testVenv(), "python"),
});

/** These run only when they are named: they build or pack the core anew, or need more tools. */
const heavySuites = {
  "core-tsan": async () => googleTest(await threadSanitizerTree(), { GTEST_FILTER: "Threads.*" }),
  async webgpu() {
    await build(await withTests(await wasmTree()), "test-webgpu");
    await site();
    await nodeTest("tests/webgpu", await softwareAdapter());
    await nodeTest("tests/browser/webgpu", { SAMPAN_CHROMIUM: await chromium() });
  },
  async firefox() {
    await site();
    await nodeTest("tests/browser/firefox", { SAMPAN_FIREFOX: await firefox() });
  },
  async apps() {
    await nodeTest("tests/apps", {
      SAMPAN_CHROMIUM: await chromium(),
      SAMPAN_TARBALL: await tarball(),
      SAMPAN_PRETRAINED: await pretrainedModels(),
      SAMPAN_OLDEST_NODE: await oldestNode(),
      SAMPAN_CURRENT_NODE: await currentNode(),
    });
  },
  async installs() {
    const packed = { SAMPAN_TARBALL: await tarball(), SAMPAN_WHEEL: await nativeWheel() };
    await nodeTest("tests/installs", { ...packed, ...(await forInstalls()) });
  },
  async webkit() {
    await Promise.all([webkitDriver(), site()]);
    await nodeTest("tests/browser/webkit");
  },
  git: async () => nodeTest("tests/installs/git", await forInstalls()),
  async sanitizers() {
    const tree = await withTests(await sanitizedTree());
    await build(tree, "sampan_fuzzers");
    await googleTest(tree);
  },
  "server-cpp": async () => ctest(await serverTree(), {}, "--exclude-regex=^core"),
  async "server-programs"() {
    const tree = await serverTree();
    await nodeTest("tests/server", { ...tree.env, SAMPAN_PLAIN_PYTHON: await nativePython() });
  },
};

/** @param {string[]} names */
export default async function test(names) {
  const chosen = select(suites, names, heavySuites);
  // A browser that cannot be had is reported now, and not after all the builds.
  if (["browser", "apps", "installs", "git", "webgpu"].some((name) => name in chosen))
    await chromium();
  if ("firefox" in chosen) await firefox();
  await runAll(chosen);
}

/**
 * @param {import("../targets/cmake.js").Tree} tree
 * @param {NodeJS.ProcessEnv} [env]
 */
async function googleTest(tree, env) {
  await build(await withTests(tree), "sampan_tests");
  await ctest(tree, env);
}

/**
 * @param {import("../targets/cmake.js").Tree} tree
 * @param {NodeJS.ProcessEnv} [env]
 * @param {string[]} more
 */
async function ctest(tree, env, ...more) {
  const options = ["--output-on-failure", "--no-tests=error", `-j${availableParallelism()}`];
  // CTest would otherwise wait for ever on a test that hangs.
  await run(["ctest", "--test-dir", tree.folder, "--timeout=1800", ...options, ...more], {
    env: { ...tree.env, ...env },
  });
}

/**
 * @param {string} folder
 * @param {NodeJS.ProcessEnv} [env]
 */
async function nodeTest(folder, env) {
  const names = (await readdir(join(root, folder))).filter((name) => name.endsWith(".test.js"));
  if (names.length === 0) throw new Failure(`${folder} holds no tests.`);
  const files = names.map((name) => join(folder, name));
  // Node's default leaves a core free, and on two cores would run one file at a time.
  const options = ["--test-reporter=spec", `--test-concurrency=${availableParallelism()}`];
  await run([process.execPath, "--test", ...options, ...files], { env });
}
