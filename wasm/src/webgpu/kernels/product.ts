/** Stacks of matrix products, over functions that say where the elements are. */
import type { Arguments, Gpu } from "../gpu.js";
import { THREADS } from "../shader.js";
import { origin } from "../views.js";
import { fold } from "./fold.js";

/** out[z, m, n] is the sum over k of left[z, m, k] × right[z, k, n]. */
export interface Product extends Arguments {
  sizes: [z: number, m: number, n: number, k: number];
  /** That of the factors and the sums. The default is f32. */
  type?: "f32" | "i32";
  /** Defines `left(z, m, k)` and `right(z, k, n)`, with the views that are read. */
  factors: string;
  /** Stores `total` for `z`, `m` and `n`. */
  put: string;
  /** Whether neighbours along k lie closer than those along the other axis. */
  isLeftAlongK: boolean;
  isRightAlongK: boolean;
}

/** Fewer workgroups leave part of a large GPU idle. */
const ENOUGH_GROUPS = 256;
/** A sum is not split into parts shorter than this. */
const SHORTEST_PART = 256;

type Settings = Pick<
  Required<Product>,
  "type" | "factors" | "put" | "isLeftAlongK" | "isRightAlongK"
> &
  Record<"rows" | "columns" | "depth", number>;

const times = (count: number, code: (i: number) => string) =>
  Array.from({ length: count }, (_, i) => code(i)).join("\n");

/**
 * One side's way from memory by registers into the workgroup's tile, `depth` values of k at a time.
 * A vector holds elements a quarter of the tile apart, so that neighbouring threads read neighbours.
 */
function side(
  name: string,
  width: number,
  depth: number,
  isAlongK: boolean,
  element: (at: string) => string,
) {
  const vectors = width / 4;
  const turns = Math.ceil((vectors * depth) / THREADS);
  const place = (turn: number) => {
    const slot = `(thread + ${turn * THREADS})`;
    return isAlongK
      ? `let v = ${slot} / ${depth}; let d = ${slot} % ${depth};`
      : `let v = ${slot} % ${vectors}; let d = ${slot} / ${vectors};`;
  };
  const isInTile = `v < ${vectors} && d < ${depth}`;
  // The padding keeps threads that write a column of the tile in separate banks.
  const pitch = vectors + 1;
  return {
    tile: `var<workgroup> ${name}_tile: array<Four, ${pitch * depth}>;`,
    registers: times(turns, (turn) => `var ${name}${turn}: Four;`),
    fetch: times(
      turns,
      (turn) => `{ ${place(turn)}
      let k = next + d;
      ${name}${turn} = Four();
      if (k < end && ${isInTile}) { ${name}${turn} = Four(${[0, 1, 2, 3].map((j) => element(`v + ${j * vectors}`))}); }
    }`,
    ),
    share: times(
      turns,
      (turn) =>
        `{ ${place(turn)} if (${isInTile}) { ${name}_tile[d * ${pitch} + v] = ${name}${turn}; } }`,
    ),
    vector: (v: string) => `${name}_tile[d * ${pitch} + ${v}]`,
  };
}

/** Each of 16 × 16 threads keeps 4 or 8 rows by 4 or 8 columns of the sums in registers. */
function tiled({
  type,
  factors,
  put,
  rows,
  columns,
  depth,
  isLeftAlongK,
  isRightAlongK,
}: Settings): string {
  // An edge tile reads its last row or column again, and does not store those sums.
  const a = side("a", rows, depth, isLeftAlongK, (m) => `left(z, min(top + ${m}, u.rows - 1), k)`);
  const b = side(
    "b",
    columns,
    depth,
    isRightAlongK,
    (n) => `right(z, k, min(start + ${n}, u.columns - 1))`,
  );
  const [down, across] = [rows / 64, columns / 64];
  const sums = (code: (sum: string, i: number, row: number, j: number) => string) =>
    times(down, (i) =>
      times(4, (row) => times(across, (j) => code(`sum${i}${row}${j}`, i, row, j))),
    );
  return /* wgsl */ `
    alias Four = vec4<${type}>;
    fn multiply_add(p: ${type}, q: Four, sum: Four) -> Four {
      return ${type === "f32" ? "fma(Four(p), q, sum)" : "p * q + sum"};
    }
    ${factors}
    ${a.tile}
    ${b.tile}
    fn put(z: i32, m: i32, n: i32, part: i32, total: ${type}) {
      if (z < u.stack && m < u.rows && n < u.columns) { ${put} }
    }

    fn run(group: i32, thread: i32) {
      let top = group % u.tiles_down * ${rows};
      let start = group / u.tiles_down % u.tiles_across * ${columns};
      let part = group / u.tiles_down / u.tiles_across % u.splits;
      let z = group / u.tiles_down / u.tiles_across / u.splits;
      let end = min(u.depth, (part + 1) * u.part_depth);
      let tx = thread % 16;
      let ty = thread / 16;
      ${a.registers}
      ${b.registers}
      ${sums((sum) => `var ${sum}: Four;`)}
      // A turn fetches the next tiles, which arrive while it multiplies those of the turn before.
      for (var next = part * u.part_depth; next < end + ${depth}; next += ${depth}) {
        ${a.fetch}
        ${b.fetch}
        if (next > part * u.part_depth) {
          for (var d = 0; d < ${depth}; d++) {
            ${times(down, (i) => `let p${i} = ${a.vector(`ty + ${16 * i}`)};`)}
            ${times(across, (j) => `let q${j} = ${b.vector(`tx + ${16 * j}`)};`)}
            ${sums((sum, i, row, j) => `${sum} = multiply_add(p${i}[${row}], q${j}, ${sum});`)}
          }
        }
        workgroupBarrier();
        ${a.share}
        ${b.share}
        workgroupBarrier();
      }
      ${sums((sum, i, row, j) =>
        times(
          4,
          (c) =>
            `put(z, top + ty + ${16 * i + (row * rows) / 4}, start + tx + ${16 * j + (c * columns) / 4}, part, ${sum}[${c}]);`,
        ),
      )}
    }`;
}

const [Z, M, N] = ["i / u.columns / u.rows", "i / u.columns % u.rows", "i % u.columns"];

export function product(gpu: Gpu, kernel: Product): void {
  const { sizes, type = "f32", factors, put, isLeftAlongK, isRightAlongK } = kernel;
  const [stack, m, n, k] = sizes;
  const sum = {
    dtype: type === "f32" ? "float32" : "i32",
    identity: "0",
    combine: "a + b",
  } as const;
  const ints = { ...kernel.ints, stack, rows: m, columns: n, depth: k };
  const finish = `let z = ${Z}; let m = ${M}; let n = ${N}; ${put}`;
  if (Math.min(m, n) < 8 || m * n < 256) {
    // Most of a tile would be idle.
    const isAlongTerms = n >= m ? isRightAlongK : isLeftAlongK;
    const term = `left(${Z}, ${M}, k) * right(${Z}, k, ${N})`;
    fold(gpu, sizes, [3], {
      ...kernel,
      ...sum,
      ints,
      functions: factors,
      term,
      finish,
      isAlongTerms,
    });
    return;
  }

  const tilesFor = (rows: number, columns: number) =>
    stack * Math.ceil(m / rows) * Math.ceil(n / columns);
  const mostSplits = Math.max(Math.floor(k / SHORTEST_PART), 1);
  const [rows, columns] = [
    [128, 128],
    [64, 128],
    [128, 64],
  ].find(([rows, columns]) => {
    const tiles = tilesFor(rows, columns);
    return (
      tiles * mostSplits >= ENOUGH_GROUPS &&
      tiles * rows * columns <= 1.2 * tilesFor(64, 64) * 64 * 64
    );
  }) ?? [64, 64];
  const depth = (rows + columns + 8) * 4 * 16 <= gpu.queue.abilities.workgroupMemory ? 16 : 8;
  const wanted = Math.min(Math.ceil(ENOUGH_GROUPS / tilesFor(rows, columns)), mostSplits);
  const partDepth = Math.ceil(k / wanted / depth) * depth;
  const splits = Math.ceil(k / partDepth);
  const partials = splits > 1 ? gpu.scratch([splits, stack, m, n], sum.dtype) : undefined;
  const store = "store_partials(((part * u.stack + z) * u.rows + m) * u.columns + n, total);";
  const tiles = { tiles_down: Math.ceil(m / rows), tiles_across: Math.ceil(n / columns) };
  gpu.launch(
    tiled,
    {
      type,
      factors,
      put: partials ? store : put,
      rows,
      columns,
      depth,
      isLeftAlongK,
      isRightAlongK,
    },
    tilesFor(rows, columns) * splits,
    {
      ...kernel,
      writes: partials ? { partials: origin(partials) } : kernel.writes,
      ints: { ...ints, ...tiles, splits, part_depth: partDepth },
    },
  );
  if (!partials) return;
  fold(gpu, partials.shape, [0], {
    ...kernel,
    ...sum,
    reads: { sums: partials, ...kernel.reads },
    ints,
    functions: factors,
    term: "sums",
    finish,
  });
}
