/** Products with weights of 8 and 4 bits, which are widened as they are read. `b` has a row for each column. */
import type { Gpu } from "../gpu.js";
import { origin, type View } from "../views.js";
import { product } from "./product.js";

const LAYOUT = { isLeftAlongK: true, isRightAlongK: true };

export function quantizedGemm(gpu: Gpu, out: View, a: View, b: View, scales: View): boolean {
  const [rows, depth] = a.shape;
  const step =
    b.dtype === "uint8"
      ? "i32((load_weight((n * u.depth + k) / 2).x >> u32(4 * (k & 1))) & 15u) - 8"
      : "i32(load_weight(n * u.depth + k).x)";
  product(gpu, {
    ...LAYOUT,
    sizes: [1, rows, b.shape[0], depth],
    reads: { x: origin(a), weight: origin(b), scales: origin(scales) },
    writes: { out: origin(out) },
    ints: { blocks: scales.shape[1], block: depth / scales.shape[1] },
    factors: `fn left(z: i32, m: i32, k: i32) -> f32 { return load_x(m * u.depth + k); }
      fn right(z: i32, k: i32, n: i32) -> f32 {
        return f32(${step}) * load_scales(n * u.blocks + k / u.block);
      }`,
    put: "store_out(m * u.columns + n, total);",
  });
  return true;
}

/** Each row of bytes is less its zero. */
export function integerGemm(gpu: Gpu, out: View, ...operands: View[]): boolean {
  const [x, x_zeros, y, y_zeros] = operands.map(origin);
  const centred = (name: string, row: string) =>
    `return i32(load_${name}(${row} * u.depth + k).x - load_${name}_zeros(${row}).x);`;
  product(gpu, {
    ...LAYOUT,
    type: "i32",
    sizes: [1, out.shape[0], out.shape[1], operands[0].shape[1]],
    reads: { x, x_zeros, y, y_zeros },
    writes: { out: origin(out) },
    factors: `fn left(z: i32, m: i32, k: i32) -> i32 { ${centred("x", "m")} }
      fn right(z: i32, k: i32, n: i32) -> i32 { ${centred("y", "n")} }`,
    put: "store_out(m * u.columns + n, long(total));",
  });
  return true;
}
