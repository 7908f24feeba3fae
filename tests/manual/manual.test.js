// Runs the examples of the README and the manual, and follows their links.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import MarkdownIt from "markdown-it";
import { App, inCheckout } from "../apps/app.js";

const PAGES = ["README.md", ...readdirSync("docs").map((name) => `docs/${name}`)].filter((path) =>
  path.endsWith(".md"),
);
/** Their code is the library's own, or needs a GPU or MPI, as the server suites have. */
const UNRUN = /architecture|cuda|distributed/;

const parse = (path) => new MarkdownIt().parse(readFileSync(path, "utf8"), {});

/** A block goes on from the one before, unless it imports the library anew. */
function programsIn(path, language) {
  const programs = [];
  for (const { type, info, content } of parse(path)) {
    if (type !== "fence" || info !== language) continue;
    if (programs.length === 0 || /^import .*(sampan|paddle)/.test(content)) programs.push("");
    programs[programs.length - 1] += content;
  }
  return programs;
}

const RUNNERS = {
  js(app, source) {
    mkdirSync(app.path("node_modules"));
    symlinkSync(inCheckout(""), app.path("node_modules/sampan"));
    app.write("example.js", source);
    return app.run(process.execPath, "example.js");
  },
  python(app, source) {
    app.write("example.py", source);
    return app.run(process.env.SAMPAN_PYTHON, "-m", "sampan", "example.py");
  },
  cpp(app, source) {
    const whole = `#include <sampan/sampan.h>\nint main() {\n${source}}`;
    app.write("example.cpp", source.includes("main()") ? source : whole);
    app.write(
      "CMakeLists.txt",
      `cmake_minimum_required(VERSION 3.24)
       project(Example CXX)
       ${programsIn("docs/cpp.md", "cmake")[0].replace("\n", "\nadd_executable(app example.cpp)\n")}`,
    );
    app.run("cmake", "--install", inCheckout("build/native"), "--prefix", "prefix");
    app.run("cmake", "-GNinja", "-Bbuild", `-DCMAKE_PREFIX_PATH=${app.path("prefix")}`);
    app.run("cmake", "--build", "build");
    return app.run("build/app");
  },
};

for (const path of PAGES.filter((path) => !UNRUN.test(path))) {
  for (const [language, run] of Object.entries(RUNNERS)) {
    for (const [index, source] of programsIn(path, language).entries()) {
      test(`${path}: ${language} example ${index + 1} runs, and prints what it says`, (t) => {
        const app = new App();
        t.after(app.remove);
        app.env.SAMPAN_OFFLINE = "1";
        const printed = run(app, source);
        const promised = source.match(/(?<=(#|\/\/) prints ).*/g);
        if (promised) assert.deepEqual(printed.trim().split("\n"), promised);
      });
    }
  }
}

test("every link within the project leads to a file, and to its heading", () => {
  const slug = (text) =>
    text
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  const headings = (path) =>
    parse(path).flatMap(({ type }, i, all) =>
      type === "heading_open" ? slug(all[i + 1].content) : [],
    );
  const broken = PAGES.flatMap((page) =>
    parse(page)
      .flatMap(({ children }) => children ?? [])
      .flatMap((token) => token.attrGet("href") ?? token.attrGet("src") ?? [])
      .filter((address) => !/^https?:/.test(address))
      .filter((address) => {
        const [file, heading] = address.split("#");
        const path = file ? join(dirname(page), file) : page;
        return !existsSync(path) || (heading && !headings(path).includes(heading));
      })
      .map((address) => `${page}: ${address}`),
  );
  assert.deepEqual(broken, []);
});
