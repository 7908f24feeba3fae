/** The kernel that gives each element of a shape a thread. */
import type { Arguments, Gpu } from "../gpu.js";
import { THREADS } from "../shader.js";
import { count, type Sizes } from "../views.js";
import { listed, namesOf, walk, walkers } from "./walk.js";

export interface Each extends Arguments {
  /** Sees the flat position `i`, the place `x_at` of each view there, and the element `x` of each read. */
  body: string;
  functions?: string;
}

type Settings = { steps: number; reads: string; writes: string; body: string; functions: string };

function template({ steps, reads, writes, body, functions }: Settings): string {
  const names = listed(`${reads} ${writes}`);
  return /* wgsl */ `
    ${walkers("each", steps, names)}
    ${functions}
    fn run(group: i32, thread: i32) {
      let i = group * ${THREADS} + thread;
      if (u32(i) >= u32(u.threads0)) { return; }
      ${names.map((name) => `let ${name}_at = each_${name}(i);`).join(" ")}
      ${listed(reads)
        .map((name) => `let ${name} = load_${name}(${name}_at);`)
        .join(" ")}
      ${body}
    }`;
}

export function each(gpu: Gpu, shape: Sizes, kernel: Each): void {
  const { reads, writes, body, functions = "" } = kernel;
  const steps = walk(shape, [...Object.values(reads), ...Object.values(writes)]);
  const settings = {
    steps: steps.length,
    reads: namesOf(reads),
    writes: namesOf(writes),
    body,
    functions,
  };
  const elements = count(shape);
  gpu.launch(template, settings, Math.ceil(elements / THREADS), kernel, {
    each: steps,
    threads: [elements],
  });
}
