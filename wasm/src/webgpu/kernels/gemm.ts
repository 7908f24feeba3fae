import type { Gpu } from "../gpu.js";
import { computedAs } from "../shader.js";
import { count, lengthOf, origin, strideOf, transposed, unsqueezed, type View } from "../views.js";
import { fold } from "./fold.js";
import { product } from "./product.js";
import { widened } from "./reduce.js";
import { walk, walkers } from "./walk.js";

/** A shader takes a hundred steps for a product in float64, so for more the CPU is worth a wait. */
const MOST_IN_FLOAT64 = 2 ** 22;

/** Multiplies the matrices in the last two axes, whatever their strides. */
export function gemm(gpu: Gpu, out: View, a: View, b: View): boolean {
  const type = computedAs(out.dtype);
  const isLong = count(out.shape) * lengthOf(a, -1) > MOST_IN_FLOAT64;
  if (type === "double" && isLong && gpu.queue.connection.readNow) return false;
  if (type !== "float") {
    fold(gpu, [...out.shape, lengthOf(a, -1)], [out.shape.length], {
      reads: { x: unsqueezed(a, 1), y: unsqueezed(transposed(b), 2) },
      writes: { out: unsqueezed(out, 0) },
      dtype: widened(out.dtype),
      identity: `Add_identity_${type}()`,
      term: `Multiply_${type}(x, y)`,
      combine: `Add_${type}(a, b)`,
      finish: "store_out(out_at, total);",
    });
    return true;
  }
  const stack = out.shape.slice(0, -2);
  const steps = walk(out.shape, [a, b, out], [...stack.keys()]);
  const [x, y, target] = [a, b, out].map((view) => [strideOf(view, -2), strideOf(view, -1)]);
  const at = (name: string, row: string, column: string) =>
    `stack_${name}(z) + ${row} * u.${name}0 + ${column} * u.${name}1`;
  product(gpu, {
    sizes: [count(stack), lengthOf(out, -2), lengthOf(out, -1), lengthOf(a, -1)],
    reads: { x: origin(a), y: origin(b) },
    writes: { out: origin(out) },
    lists: { stack: steps, x, y, out: target },
    factors: `${walkers("stack", steps.length, ["x", "y", "out"])}
      fn left(z: i32, m: i32, k: i32) -> f32 { return load_x(${at("x", "m", "k")}); }
      fn right(z: i32, k: i32, n: i32) -> f32 { return load_y(${at("y", "k", "n")}); }`,
    put: `store_out(${at("out", "m", "n")}, total);`,
    isLeftAlongK: x[1] === 1,
    isRightAlongK: y[0] === 1,
  });
  return true;
}
