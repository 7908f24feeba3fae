/** Makes a whole shader of a kernel's code: its bindings, and the functions that it calls. */
import { FUNCTORS } from "../generated/functors.js";
import { BYTES, type Element } from "./views.js";
import { DOUBLES } from "./wgsl/doubles.js";
import { ELEMENTARY } from "./wgsl/elementary.js";
import { FAULTS } from "./wgsl/faults.js";
import { FLOATS } from "./wgsl/floats.js";
import { INTEGERS } from "./wgsl/integers.js";

/** The threads of every workgroup. */
export const THREADS = 256;

/** The numbers that code reads as `u.name`, in i32, f32 and `Double`. */
export interface Uniforms {
  ints?: Record<string, number>;
  floats?: Record<string, number>;
  doubles?: Record<string, number>;
  /** Ints that are read as `u.name0`, `u.name1` and so on. */
  lists?: Record<string, readonly number[]>;
}

/** Code reaches a tensor `x` by `load_x(at)` and `store_x(at, value)`, where `at` counts elements. */
export interface Operand {
  name: string;
  dtype: Element;
  /** Operands in one buffer share a binding, since WebGPU lets no two overlap if one is written. */
  binding: number;
  isWritten: boolean;
}

/** The type in which elements are computed, as it ends the names of functions. */
export type Computed = "float" | "double" | "i64";

export function computedAs(dtype: Element): Computed {
  return dtype === "float64" ? "double" : dtype.includes("float") ? "float" : "i64";
}

const TYPES = { float: "f32", double: "Double", i64: "Long" };

export function typeOf(dtype: Element): string {
  return dtype === "i32" || dtype.startsWith("vec") ? dtype : TYPES[computedAs(dtype)];
}

/** From the words or bits of an element to its value, and back. */
const CODECS: Partial<Record<Element, [decode: string, encode: string]>> = {
  bool: ["Long(bits, 0u)", "u32(!is_zero(value))"],
  uint8: ["Long(bits, 0u)", "value.x"],
  int8: ["long(i32(bits << 24u) >> 24u)", "value.x"],
  int16: ["long(i32(bits << 16u) >> 16u)", "value.x"],
  int32: ["long(i32(bits))", "value.x"],
  float16: ["unpack_float16(bits)", "pack_float16(value)"],
  bfloat16: ["unpack_bfloat16(bits)", "pack_bfloat16(value)"],
};

type Storage = "u32" | "atomic<u32>" | "f16";

/** A word may hold the elements of several threads, which then change it atomically. */
function storageFor(operands: Operand[], hasF16: boolean): Storage {
  if (hasF16 && operands.every(({ dtype }) => dtype === "float16")) return "f16";
  return operands.some(({ dtype, isWritten }) => isWritten && BYTES[dtype] < 4)
    ? "atomic<u32>"
    : "u32";
}

function accessors({ name, dtype, binding, isWritten }: Operand, storage: Storage): string {
  const [type, bytes, array] = [typeOf(dtype), BYTES[dtype], `buffer${binding}`];
  const isAtomic = storage === "atomic<u32>";
  const get = (at: string) => (isAtomic ? `atomicLoad(&${array}[${at}])` : `${array}[${at}]`);
  const set = (at: string, word: string) =>
    isAtomic ? `atomicStore(&${array}[${at}], ${word});` : `${array}[${at}] = ${word};`;
  const words = bytes > 4 ? `vec${bytes / 4}u` : "u32";
  const [decode, encode] = CODECS[dtype] ?? [`bitcast<${type}>(bits)`, `bitcast<${words}>(value)`];

  let load = `let bits = ${get("i")}; return ${decode};`;
  let store = set("i", "bits");
  if (storage === "f16") {
    load = `return f32(${get("i")});`;
    // The core's rounding, since WGSL leaves the direction open.
    store = set("i", "f16(unpack_float16(bits))");
  } else if (bytes > 4) {
    const places = Array.from({ length: bytes / 4 }, (_, word) => `${bytes / 4}u * i + ${word}u`);
    load = `let bits = ${words}(${places.map(get)}); return ${decode};`;
    store = places.map((at, word) => set(at, `bits[${word}]`)).join(" ");
  } else if (bytes < 4) {
    const [at, shift] = [`i / ${4 / bytes}u`, `(i % ${4 / bytes}u * ${8 * bytes}u)`];
    const mask = `${256 ** bytes - 1}u`;
    load = `let bits = (${get(at)} >> ${shift}) & ${mask}; return ${decode};`;
    store = `atomicXor(&${array}[${at}], (((${get(at)} >> ${shift}) ^ bits) & ${mask}) << ${shift});`;
  }
  const start = `let i = u32(u.${name}_offset + at);`;
  const loader = `fn load_${name}(at: i32) -> ${type} { ${start} ${load} }`;
  if (!isWritten) return loader;
  return `${loader}\nfn store_${name}(at: i32, value: ${type}) { ${start} let bits = ${encode}; ${store} }`;
}

const library = new Map(
  [INTEGERS, DOUBLES, FLOATS, ELEMENTARY, FAULTS, FUNCTORS]
    .flatMap((source) =>
      source
        .replace(/^ *\/\/.*\n/gm, "")
        .split(/^(?=fn )/m)
        .slice(1),
    )
    .map((code) => [code.slice("fn ".length, code.indexOf("(")), code]),
);

/** The code with the functions that it needs, and no others, which would take time to compile. */
function linked(code: string): string {
  const parts = new Set([code]);
  for (const part of parts) {
    for (const [, name] of part.matchAll(/(\w+)\(/g)) parts.add(library.get(name) ?? code);
  }
  return [...parts].join("\n");
}

export interface Interface {
  operands: Operand[];
  uniforms: Uniforms;
  hasF16: boolean;
  /** Whether the fault buffer is bound, after the operands'. */
  hasFaults: boolean;
}

/**
 * `code` defines `fn run(group: i32, thread: i32)`. The uniforms lie in this order: doubles, floats,
 * ints, lists, and the operands' offsets.
 */
export function shaderOf(
  code: string,
  { operands, uniforms, hasF16, hasFaults }: Interface,
): { code: string; writes: boolean[] } {
  const named = (values: object | undefined, type: string) =>
    Object.keys(values ?? {}).map((name) => `${name}: ${type}`);
  const fields = [
    ...named(uniforms.doubles, "Double"),
    ...named(uniforms.floats, "f32"),
    ...named(uniforms.ints, "i32"),
    ...Object.entries(uniforms.lists ?? {}).flatMap(([name, list]) =>
      list.map((_, i) => `${name}${i}: i32`),
    ),
    ...operands.map(({ name }) => `${name}_offset: i32`),
  ];
  const lines = [
    `struct Uniforms { ${fields} }`,
    "@group(0) @binding(0) var<uniform> u: Uniforms;",
  ];
  const writes: boolean[] = [];
  const bind = (name: string, type: string, isWritten: boolean) => {
    const access = isWritten ? "read_write" : "read";
    lines.push(
      `@group(0) @binding(${writes.push(isWritten)}) var<storage, ${access}> ${name}: array<${type}>;`,
    );
  };
  let usesF16 = false;
  for (const binding of new Set(operands.map((operand) => operand.binding))) {
    const sharing = operands.filter((operand) => operand.binding === binding);
    const storage = storageFor(sharing, hasF16);
    usesF16 ||= storage === "f16";
    bind(
      `buffer${binding}`,
      storage,
      sharing.some(({ isWritten }) => isWritten),
    );
    lines.push(...sharing.map((operand) => accessors(operand, storage)));
  }
  if (hasFaults) bind("fault", "atomic<u32>", true);
  return {
    writes,
    code: linked(`${usesF16 ? "enable f16;" : ""}
      alias Long = vec2u;
      alias Double = vec2u;
      ${lines.join("\n")}
      ${code}
      @compute @workgroup_size(${THREADS})
      fn main(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u,
              @builtin(local_invocation_index) thread: u32) {
        run(i32(group.y * groups.x + group.x), i32(thread));
      }`),
  };
}
