/** Keeps keys or values of [1, steps, heads, size]. It takes the latest, and gives all so far. */
export function cache(sp, shape) {
  const all = sp.zeros(shape);
  return (latest, start) => {
    all.narrow(1, start, latest.shape[1]).setValue(latest);
    return all.narrow(1, 0, start + latest.shape[1]);
  };
}
