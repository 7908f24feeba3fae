import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { project } from "./project.js";

function filesIn(folder, pattern) {
  const names = readdirSync(folder, { recursive: true }).filter((name) => pattern.test(name));
  assert.ok(names.length > 0);
  return names.map((name) => [name, readFileSync(join(folder, name), "utf8")]);
}

test("a project outside trains the digits network against the installed package", (t) => {
  const outside = project(t, "find_package(Sampan 0.1 REQUIRED)");
  outside.install("build/native");
  outside.configure();
  outside.build();
  assert.ok(outside.train() > 0.9);
  assert.throws(() => outside.train("gpu"), /no GPU back end; build it with -DSAMPAN_CUDA=ON/);

  for (const [name, text] of filesIn(outside.prefix, /\.cmake$/)) {
    assert.ok(!text.includes(process.cwd()), `${name} names the checkout`);
  }
  // The standard library's headers are the only ones with neither a folder nor a suffix.
  for (const [name, text] of filesIn(outside.prefix, /\.(h|inc)$/)) {
    assert.doesNotMatch(text, /^#include (?!<\w+>|"sampan\/)/m, name);
  }
});

test("FetchContent gives the same target, and leaves the project's own names free", (t) => {
  const outside = project(
    t,
    `include(FetchContent)
     FetchContent_Declare(Sampan SOURCE_DIR "${process.cwd()}")
     FetchContent_MakeAvailable(Sampan)`,
  );
  outside.configure();
  // The library itself is the one that the other tests build.
  outside.build("sampan_cpp_files");
  assert.doesNotMatch(outside.build("help"), /sampan_tests|housing/);
});
