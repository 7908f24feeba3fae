/** A kernel cannot throw, so it notes the first bad element for the next read to find. */
export const FAULTS: string = /* wgsl */ `
fn raise(element: vec2u) {
  if (atomicExchange(&fault[0], 1u) != 0u) { return; }
  atomicStore(&fault[1], u32(u.alarm));
  atomicStore(&fault[2], element.x);
  atomicStore(&fault[3], element.y);
}
fn is_raised() -> bool { return atomicLoad(&fault[0]) != 0u; }
// The place that an index picks among so many, from the end if it is negative, or else -1.
fn resolved(index: Long, size: i32) -> i32 {
  let place = i32(index.x) + select(0, size, is_negative(index));
  if (all(long(i32(index.x)) == index) && place >= 0 && place < size) { return place; }
  raise(index);
  return -1;
}
`;
