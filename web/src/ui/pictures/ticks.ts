// Axis ticks. uPlot's own step from one to the next, and never arrive at the values that a loss
// takes when it explodes or vanishes.

const MAX_TICKS = 40;
const MAX_DECADES = 5;

const plain = new Intl.NumberFormat("en", { maximumSignificantDigits: 5 });

export function label(value: number): string {
  const size = Math.abs(value);
  const ordinary = size === 0 || (size >= 1e-3 && size < 1e5);
  return ordinary ? plain.format(value) : value.toExponential(3).replace(/\.?0*e\+?/, "e");
}

/** The multiples of `step` from `min` to `max`. */
export function linearTicks(min: number, max: number, step: number): number[] {
  const first = Math.ceil(min / step);
  const length = Math.min(Math.floor(max / step) - first + 1, MAX_TICKS);
  return Array.from({ length }, (_, i) => (first + i) * step);
}

export function logarithmicTicks(min: number, max: number): number[] {
  const [low, high] = [Math.log10(min), Math.log10(max)];
  return linearTicks(low, high, Math.ceil((high - low) / MAX_DECADES)).map((power) => 10 ** power);
}
