/** The kernel that folds terms over some axes, in stages whose order is fixed. */
import type { Arguments, Gpu, Views } from "../gpu.js";
import { THREADS, typeOf } from "../shader.js";
import { count, type Element, origin, type Sizes, strideOf, unsqueezed } from "../views.js";
import { listed, namesOf, walk, walkers } from "./walk.js";

export interface Fold extends Arguments {
  /** That of the totals. */
  dtype: Element;
  identity: string;
  /** Of the elements that are read, the flat position `k` among the terms, and `i` among the totals. */
  term: string;
  /** Of the totals `a` and `b`. */
  combine: string;
  /** Stores `total`. It sees `i`, and the views that do not vary with `k`. */
  finish: string;
  functions?: string;
  /** Whether neighbouring terms lie closer than neighbouring totals do. The first view read tells. */
  isAlongTerms?: boolean;
}

/** A thread folds at most so many terms in a row, which also bounds the rounding error. */
const TERMS = 64;
/** Fewer threads leave part of a large GPU idle. */
const ENOUGH_THREADS = 2 ** 16;
/** So many neighbouring threads read together. */
const WARP = 32;

type Settings = Record<"type" | "identity" | "term" | "combine" | "finish" | "functions", string> &
  Record<"fixed" | "varying" | "writes", string> & {
    outer: number;
    inner: number;
    isShared: boolean;
  };

const AMONG_LANES = /* wgsl */ `
  for (var half = u.lanes / 2; half > 0; half /= 2) {
    if (lane >= half && lane < 2 * half) { totals[thread] = total; }
    workgroupBarrier();
    if (lane < half) { total = combine(total, totals[thread + half * u.lane_step]); }
  }`;

function template(s: Settings): string {
  const [fixed, varying, writes] = [listed(s.fixed), listed(s.varying), listed(s.writes)];
  const all = [...fixed, ...varying, ...writes];
  return /* wgsl */ `
    ${walkers("outer", s.outer, all)}
    ${walkers("inner", s.inner, varying)}
    ${s.functions}
    var<workgroup> totals: array<${s.type}, ${THREADS}>;
    fn combine(a: ${s.type}, b: ${s.type}) -> ${s.type} { return ${s.combine}; }

    fn run(group: i32, thread: i32) {
      let lane = thread / u.lane_step % u.lanes;
      let part = group % u.parts;
      let i = group / u.parts * (${THREADS} / u.lanes) + thread / u.total_step % (${THREADS} / u.lanes);
      ${all.map((name) => `let ${name}_at = outer_${name}(i);`).join(" ")}
      ${fixed.map((name) => `let ${name} = load_${name}(${name}_at);`).join(" ")}
      var total: ${s.type} = ${s.identity};
      let end = select(0, min(u.terms, (part + 1) * u.lanes * ${TERMS}), i < u.totals);
      for (var k = part * u.lanes * ${TERMS} + lane; k < end; k += u.lanes) {
        ${varying.map((name) => `let ${name} = load_${name}(${name}_at + inner_${name}(k));`).join(" ")}
        total = combine(total, ${s.term});
      }
      ${s.isShared ? AMONG_LANES : ""}
      if (lane == 0 && i < u.totals) { ${s.finish} }
    }`;
}

const powerOfTwoFor = (n: number) => Math.min(2 ** Math.ceil(Math.log2(Math.max(n, 1))), THREADS);

/** The threads that share a total: few, as long as neighbours read neighbours and the GPU is busy. */
function lanesFor(totals: number, terms: number, isAlongTerms: boolean): number {
  const wanted = Math.max(ENOUGH_THREADS / totals, terms / TERMS, isAlongTerms ? WARP : 1);
  const room = isAlongTerms ? THREADS : THREADS / powerOfTwoFor(Math.min(totals, WARP));
  return Math.min(powerOfTwoFor(Math.min(wanted, terms / 8)), room);
}

/** The views that are written have size 1 along the `axes`. */
export function fold(gpu: Gpu, shape: Sizes, axes: Sizes, kernel: Fold): void {
  const { reads, dtype, identity, combine, term, functions = "" } = kernel;
  const kept = shape.map((size, axis) => (axes.includes(axis) ? 1 : size));
  const [totals, terms] = [count(kept), count(axes.map((axis) => shape[axis]))];
  const [fixed, varying]: Views[] = [{}, {}];
  for (const [name, view] of Object.entries(reads)) {
    const varies = axes.some((axis) => (view.shape.at(axis - shape.length) ?? 1) > 1);
    (varies ? varying : fixed)[name] = view;
  }

  const first = Object.values(reads)[0];
  const isAlongTerms =
    kernel.isAlongTerms ??
    axes.some((axis) => Math.abs(strideOf(first, axis - shape.length)) === 1);
  const lanes = lanesFor(totals, terms, isAlongTerms);
  const across = THREADS / lanes;
  const parts = Math.ceil(terms / (lanes * TERMS));
  const partial = parts > 1 ? gpu.scratch([...kept, parts], dtype) : undefined;
  const writes = partial ? { partial: origin(partial) } : kernel.writes;
  const finish = partial ? "store_partial(i * u.parts + part, total);" : kernel.finish;

  const outer = walk(kept, [fixed, varying, writes].flatMap(Object.values));
  const inner = walk(shape, Object.values(varying), axes);
  const [lane_step, total_step] = isAlongTerms ? [1, lanes] : [across, 1];
  gpu.launch(
    template,
    {
      type: typeOf(dtype),
      identity,
      term,
      combine,
      finish,
      functions,
      fixed: namesOf(fixed),
      varying: namesOf(varying),
      writes: namesOf(writes),
      outer: outer.length,
      inner: inner.length,
      isShared: lanes > 1,
    },
    Math.ceil(totals / across) * parts,
    {
      ...kernel,
      writes,
      ints: { lane_step, total_step, lanes, parts, totals, terms, ...kernel.ints },
    },
    { outer, inner },
  );
  if (!partial) return;

  const beside = (views: Views) =>
    Object.fromEntries(Object.entries(views).map(([name, view]) => [name, unsqueezed(view, 0)]));
  fold(gpu, partial.shape, [kept.length], {
    ...kernel,
    reads: { ...beside(fixed), partials: partial },
    writes: beside(kernel.writes),
    term: "partials",
    isAlongTerms: true,
  });
}
