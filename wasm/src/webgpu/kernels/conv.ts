/** Convolution and its two gradients, as products whose windows are gathered as they are read. */
import type { Gpu } from "../gpu.js";
import { origin, type View } from "../views.js";
import { each } from "./each.js";
import { product } from "./product.js";
import { isSmall, perAxis, ravel, type Slide, slideLists, unravel, volume } from "./windows.js";

export const PARTS = ["input", "weight", "output"] as const;

/** The input's elements along an axis that leave one remainder by the stride, and the taps that meet them. */
interface Phase {
  phase: number;
  points: number;
  taps: number;
  first_tap: number;
  tap_step: number;
  /** The window whose first such tap meets the first such element, and how far back each next tap's is. */
  first_window: number;
  window_step: number;
}

function phasesOf({ length, size, stride, dilation, before }: Slide): Phase[] {
  return Array.from({ length: Math.min(stride, length) }, (_, phase) => {
    const all = Array.from({ length: size }, (_, tap) => tap);
    const taps = all.filter((tap) => (phase + before - tap * dilation) % stride === 0);
    const [first = 0, second = first] = taps;
    return {
      phase,
      points: Math.ceil((length - phase) / stride),
      taps: taps.length,
      first_tap: first,
      tap_step: second - first,
      first_window: Math.floor((phase + before - first * dilation) / stride),
      window_step: ((second - first) * dilation) / stride,
    };
  });
}

/** Each function takes the group, and then the two indices of its matrix. */
function elements(rank: number) {
  const inside = (name: string, field: string) =>
    perAxis(rank, (axis) => `u32(${name}${axis}) < u32(u.${field}${axis})`, " && ");
  const x = (coordinate: (axis: number) => string) =>
    ravel(rank, "(image * u.groups + z) * u.channels + channel", "length", coordinate);
  return {
    unfolded: `fn unfolded(z: i32, tap: i32, window: i32) -> f32 {
      ${unravel(rank, "tap", "size", "t", "channel")}
      ${unravel(rank, "window", "count", "w", "image")}
      ${perAxis(rank, (a) => `let p${a} = w${a} * u.stride${a} - u.before${a} + t${a} * u.dilation${a};`)}
      return select(0.0, load_x(${x((a) => `p${a}`)}), ${inside("p", "length")});
    }
    fn y_place(z: i32, row: i32, window: i32) -> i32 {
      let image = i32(u32(window) / u32(u.windows));
      return ((image * u.groups + z) * u.filters + row - image) * u.windows + window;
    }
    fn weight_place(z: i32, row: i32, tap: i32) -> i32 { return (z * u.filters + row) * u.row + tap; }`,
    transposed: `fn left(z: i32, m: i32, k: i32) -> f32 {
      ${unravel(rank, "k", "taps", "t", "row")}
      let tap = ${ravel(rank, "m", "size", (a) => `u.first_tap${a} + t${a} * u.tap_step${a}`)};
      return load_weight((z * u.filters + row) * u.row + tap);
    }
    fn right(z: i32, k: i32, n: i32) -> f32 {
      ${unravel(rank, "k", "taps", "t", "row")}
      ${unravel(rank, "n", "points", "p", "image")}
      ${perAxis(rank, (a) => `let w${a} = u.first_window${a} + p${a} - t${a} * u.window_step${a};`)}
      let at = ${ravel(rank, "(image * u.groups + z) * u.filters + row", "count", (a) => `w${a}`)};
      return select(0.0, load_y(at), ${inside("w", "count")});
    }`,
    putInput: `${unravel(rank, "n", "points", "p", "image")}
      let channel = m;
      store_x(${x((a) => `u.phase${a} + p${a} * u.stride${a}`)}, total);`,
  };
}

const ELEMENTS = [1, 2, 3].map(elements);

/** Writes the part `unknown`, which the two others decide. */
export function conv(
  gpu: Gpu,
  slides: Slide[],
  groups: number,
  unknown: (typeof PARTS)[number],
  parts: View[],
): boolean {
  if (!isSmall(slides)) return false;
  const [x, weight, y] = parts.map(origin);
  const [images, channels, filters] = [
    parts[0].shape[0],
    parts[1].shape[1],
    parts[1].shape[0] / groups,
  ];
  const [windows, row] = [volume(slides, "count"), channels * volume(slides, "size")];
  const [ints, lists] = [{ groups, channels, filters, windows, row }, slideLists(slides)];
  const { unfolded, transposed, putInput } = ELEMENTS[slides.length - 1];

  if (unknown === "output") {
    product(gpu, {
      sizes: [groups, filters, images * windows, row],
      reads: { x, weight },
      writes: { y },
      ints,
      lists,
      factors: `${unfolded}
        fn left(z: i32, m: i32, k: i32) -> f32 { return load_weight(weight_place(z, m, k)); }
        fn right(z: i32, k: i32, n: i32) -> f32 { return unfolded(z, k, n); }`,
      put: "store_y(y_place(z, m, n), total);",
      isLeftAlongK: true,
      isRightAlongK: false,
    });
  } else if (unknown === "weight") {
    product(gpu, {
      sizes: [groups, filters, row, images * windows],
      reads: { x, y },
      writes: { weight },
      ints,
      lists,
      factors: `${unfolded}
        fn left(z: i32, m: i32, k: i32) -> f32 { return load_y(y_place(z, m, k)); }
        fn right(z: i32, k: i32, n: i32) -> f32 { return unfolded(z, n, k); }`,
      put: "store_weight(weight_place(z, m, n), total);",
      isLeftAlongK: true,
      isRightAlongK: true,
    });
  } else {
    // With a stride, most taps miss an element. So each phase is a product of its own.
    const all = slides.reduce<Phase[][]>(
      (heads, slide) => heads.flatMap((head) => phasesOf(slide).map((phase) => [...head, phase])),
      [[]],
    );
    const met = all.filter((phases) => volume(phases, "taps") > 0);
    if (met.length < all.length)
      each(gpu, parts[0].shape, { reads: {}, writes: { x }, body: "store_x(i, 0.0);" });
    for (const phases of met) {
      product(gpu, {
        sizes: [
          groups,
          channels,
          images * volume(phases, "points"),
          filters * volume(phases, "taps"),
        ],
        reads: { weight, y },
        writes: { x },
        ints,
        lists: { ...lists, ...slideLists(phases) },
        factors: transposed,
        put: putInput,
        isLeftAlongK: false,
        isRightAlongK: false,
      });
    }
  }
  return true;
}
