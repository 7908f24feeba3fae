// The public names and signatures of each language, a line for each.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import * as sp from "sampan";
import * as loading from "sampan/load";

const TYPES = "dist/wasm/src";
const GENERATED = "build/native/core/generated/include/sampan";

const read = (path) => readFileSync(path, "utf8");
const filesIn = (folder, pattern) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => pattern.test(name))
    .map((name) => read(`${folder}/${name}`));

/** Each statement, after the heads of the scopes around it. Other braces hold a body, and go. */
function declarations(source, opensScope) {
  const [found, scopes] = [[], []];
  let [text, parentheses, bodies] = ["", 0, 0];
  const take = () => {
    const taken = text.trim().replace(/\s+/g, " ");
    text = "";
    return taken;
  };
  const emit = (statement) => statement && found.push([...scopes, statement].join(" › "));
  for (const c of source.replace(/\/\*.*?\*\/|\/\/[^\n]*/gs, "")) {
    if (bodies > 0) bodies += (c === "{") - (c === "}");
    else if (parentheses > 0 || !";{}".includes(c)) {
      parentheses += (c === "(") - (c === ")");
      text += c;
    } else if (c === "{" && opensScope(text)) scopes.push(take());
    else {
      emit(take());
      if (c === "{") bodies = 1;
      if (c === "}") scopes.pop();
    }
  }
  return found;
}

function cpp() {
  const headers = [...filesIn("core/include/sampan", /\.h$/), read(`${GENERATED}/ops.h`)];
  const plain = headers
    .join("\n")
    .replace(/#include "sampan\/tensor_methods.inc"/, () => read(`${GENERATED}/tensor_methods.inc`))
    .replace(/^#(.*\\\n)*.*$|^ (public|protected):$/gm, "")
    .replace(/^ private:$.*?^\};/gms, "};")
    .replace(/^SAMPAN_\w+\(.*\)$/gm, "$&;")
    .replace(/enum class[^}]*/g, (members) => members.replaceAll(",", ";"));
  const isScope = (head) =>
    /^\s*(template <.*>\s*)?(inline )?(class|struct|enum|namespace) /s.test(head);
  return declarations(plain, isScope).map((line) =>
    line.replace(/^namespace (sampan|SAMPAN_OPS) › |(?<=\)) : .*/g, ""),
  );
}

function* exported(module, path) {
  for (const [name, value] of Object.entries(module)) {
    if (value[Symbol.toStringTag] === "Module") yield* exported(value, `${path}.${name}`);
    else yield `${path}.${name}`;
  }
}

function javascript() {
  const paths = [...exported(sp, "sampan"), ...exported(loading, "sampan/load")];
  const generated = filesIn(`${TYPES}/generated`, /\.d\.ts$/).join("\n");
  const names = new Set([
    ...paths.map((path) => path.split(".").at(-1)),
    ...generated.match(/\$\w+(?= as )/g),
  ]);
  const modules = filesIn(TYPES, /^(?!bridge|generated\/core).*\.d\.ts$/).join("\n");
  const isPublic = (line) => {
    const [, kind, name] = line.match(/^export (?:declare )?(?:abstract )?(\w+) ([\w$]+)/) ?? [];
    const isShown = kind === "interface" || kind === "type" || names.has(name) || name === "dtypes";
    return isShown && !line.includes("› private ");
  };
  const lines = declarations(modules, () => true).filter(isPublic);
  return [...paths, ...lines.map((line) => line.replace(/^export (declare )?/, ""))];
}

const python = () =>
  execFileSync(process.env.SAMPAN_PYTHON, ["-X", "utf8", "tests/api/list_python.py"], {
    encoding: "utf8",
  })
    .trim()
    .split("\n");

export const LISTINGS = { cpp, javascript, python };
