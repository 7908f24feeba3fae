// The public names of each language.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import * as sp from "sampan";
import * as loading from "sampan/load";

const HEADERS = ["core/include/sampan", "build/native/core/generated/include/sampan"];

/** Every type, and everything that is called or declared with parentheses. */
function cpp() {
  const paths = HEADERS.flatMap((folder) => readdirSync(folder).map((name) => `${folder}/${name}`));
  const source = paths.map((path) => readFileSync(path, "utf8")).join("\n");
  return source.replace(/\/\/.*/g, "").match(/(?<=\b(class|struct|using) )\w+|\w+(?=\()/g);
}

function* membersOf(prototype) {
  if (!prototype || prototype === Object.prototype) return;
  yield* Object.getOwnPropertyNames(prototype);
  yield* membersOf(Object.getPrototypeOf(prototype));
}

function* exported(module, path) {
  for (const [name, value] of Object.entries(module)) {
    if (value[Symbol.toStringTag] === "Module") yield* exported(value, `${path}.${name}`);
    else yield `${path}.${name}`;
    // Each layer, optimizer and schedule has the members of its base class, which are listed there.
    if (value.prototype && Object.getPrototypeOf(value) === Function.prototype) {
      for (const member of membersOf(value.prototype)) yield `${path}.${name}.${member}`;
    }
  }
}

const javascript = () => [...exported(sp, "sampan"), ...exported(loading, "sampan.load")];

const python = () =>
  execFileSync(process.env.SAMPAN_PYTHON, ["-X", "utf8", "tests/api/list_python.py"], {
    encoding: "utf8",
  }).match(/.+/g);

export const LISTINGS = { cpp, javascript, python };
