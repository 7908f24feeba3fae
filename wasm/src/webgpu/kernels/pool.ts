/** Pooling. A thread writes one element, and visits the windows or the elements that it meets. */
import type { Gpu, Views } from "../gpu.js";
import { computedAs, typeOf } from "../shader.js";
import { origin, type View } from "../views.js";
import { each } from "./each.js";
import { isSmall, perAxis, ravel, type Slide, slideLists, unravel } from "./windows.js";

/** Runs `visit` with `at` for each element of the input under the window `i`. */
function underWindow(slides: Slide[], visit: string): string {
  const rank = slides.length;
  const loop = (a: number) => {
    const span =
      slides[a].stride === 0
        ? `vec2i(w${a} * u.length${a}, (w${a} + 1) * u.length${a} + u.count${a} - 1) / u.count${a}`
        : `clamp(w${a} * u.stride${a} - u.before${a} + vec2i(0, u.size${a}), vec2i(), vec2i(u.length${a}))`;
    return `let span${a} = ${span}; for (var p${a} = span${a}.x; p${a} < span${a}.y; p${a}++) {`;
  };
  return `${unravel(rank, "i", "count", "w", "channel")}
    ${perAxis(rank, loop)}
    let position = ${ravel(rank, "0", "length", (a) => `p${a}`)};
    let at = ${ravel(rank, "channel", "length", (a) => `p${a}`)};
    ${visit}
    ${"}".repeat(rank)}`;
}

/** Runs `visit` with `at` for each window over the input's element `i`. */
function overElement(slides: Slide[], visit: string): string {
  const rank = slides.length;
  const span = (a: number) =>
    slides[a].stride === 0
      ? `vec2i(p${a} * u.count${a}, (p${a} + 1) * u.count${a} + u.length${a} - 1) / u.length${a}`
      : `max(p${a} + u.before${a} + u.stride${a} - vec2i(u.size${a}, 0), vec2i()) / u.stride${a}`;
  return `${unravel(rank, "i", "length", "p", "channel")}
    let position = ${ravel(rank, "0", "length", (a) => `p${a}`)};
    ${perAxis(rank, (a) => `let span${a} = min(vec2i(u.count${a}), ${span(a)});`)}
    ${perAxis(rank, (a) => `for (var w${a} = span${a}.x; w${a} < span${a}.y; w${a}++) {`)}
    let at = ${ravel(rank, "channel", "count", (a) => `w${a}`)};
    ${visit}
    ${"}".repeat(rank)}`;
}

function pool(gpu: Gpu, slides: Slide[], reads: Views, writes: Views, body: string): boolean {
  const [{ shape }] = Object.values(writes);
  const sources = Object.fromEntries(Object.entries(reads).map(([name, x]) => [name, origin(x)]));
  each(gpu, shape, { reads: sources, writes, lists: slideLists(slides), body });
  return true;
}

export function maxPool(gpu: Gpu, slides: Slide[], y: View, positions: View, x: View): boolean {
  const visit = `let value = load_x(at);
    if (found < 0 || (!is_nan(best) && !le_float(value, best))) { best = value; found = position; }`;
  const body = `var best = 0.0;
    var found = -1;
    ${underWindow(slides, visit)}
    store_y(i, best);
    store_positions(i, long(found));`;
  return isSmall(slides) && pool(gpu, slides, { x }, { y, positions }, body);
}

export function maxPoolGradient(
  gpu: Gpu,
  slides: Slide[],
  dx: View,
  positions: View,
  g: View,
): boolean {
  const visit = `if (i32(load_positions(at).x) == position) { total = Add_${computedAs(g.dtype)}(total, load_g(at)); }`;
  // Where the positions are too large to compute with, every window is tried.
  const tried = isSmall(slides)
    ? slides
    : slides.map((s) => ({ ...s, stride: 1, size: s.length + s.count, before: s.count }));
  const body = `var total: ${typeOf(g.dtype)}; ${overElement(tried, visit)} store_dx(i, total);`;
  return pool(gpu, tried, { positions, g }, { dx }, body);
}

export function sumPool(gpu: Gpu, slides: Slide[], transposed: boolean, x: View, y: View): boolean {
  const loops = (transposed ? overElement : underWindow)(slides, "total += load_source(at);");
  const [source, out] = transposed ? [y, x] : [x, y];
  const body = `var total = load_out(i); ${loops} store_out(i, total);`;
  return isSmall(slides) && pool(gpu, slides, { source }, { out }, body);
}
