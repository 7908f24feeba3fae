/**
 * int64, which WGSL lacks, as a `Long`: a pair of words with the low one first. The functions are
 * named after LLVM's instructions. A narrower integer is a u32 whose upper bits are zero.
 */
export const INTEGERS: string = /* wgsl */ `
fn long(x: i32) -> Long { return Long(u32(x), u32(x >> 31u)); }
fn is_zero(x: Long) -> bool { return (x.x | x.y) == 0u; }
fn is_negative(x: Long) -> bool { return x.y >= 0x80000000u; }
fn ucmp_i64(a: Long, b: Long) -> i32 {
  let pair = select(vec2u(a.y, b.y), vec2u(a.x, b.x), a.y == b.y);
  return i32(pair.x > pair.y) - i32(pair.x < pair.y);
}
fn scmp_i64(a: Long, b: Long) -> i32 {
  return ucmp_i64(a ^ Long(0u, 0x80000000u), b ^ Long(0u, 0x80000000u));
}
fn umin_i64(a: Long, b: Long) -> Long { return select(b, a, ucmp_i64(a, b) < 0); }
fn umax_i64(a: Long, b: Long) -> Long { return select(b, a, ucmp_i64(a, b) > 0); }
fn smin_i64(a: Long, b: Long) -> Long { return select(b, a, scmp_i64(a, b) < 0); }
fn smax_i64(a: Long, b: Long) -> Long { return select(b, a, scmp_i64(a, b) > 0); }

fn add_i64(a: Long, b: Long) -> Long {
  let low = a.x + b.x;
  return Long(low, a.y + b.y + u32(low < a.x));
}
fn sub_i64(a: Long, b: Long) -> Long { return Long(a.x - b.x, a.y - b.y - u32(a.x < b.x)); }
fn negated_if(x: Long, condition: bool) -> Long { return select(x, sub_i64(Long(), x), condition); }
fn abs_i64(x: Long) -> Long { return negated_if(x, is_negative(x)); }
fn wide_product(a: u32, b: u32) -> Long {
  let first = (a >> 16u) * (b & 0xffffu) + (((a & 0xffffu) * (b & 0xffffu)) >> 16u);
  let second = (a & 0xffffu) * (b >> 16u) + (first & 0xffffu);
  return Long(a * b, (a >> 16u) * (b >> 16u) + (first >> 16u) + (second >> 16u));
}
fn mul_i64(a: Long, b: Long) -> Long {
  return wide_product(a.x, b.x) + Long(0u, a.x * b.y + a.y * b.x);
}

// The quotient, and then the remainder.
fn divided(a: Long, b: Long) -> vec4u {
  if ((a.y | b.y) == 0u) { return vec4u(a.x / b.x, 0u, a.x % b.x, 0u); }
  var quotient = Long();
  var rest = a;
  for (var bit = i32(leading_zeros(b)) - i32(leading_zeros(a)); bit >= 0; bit--) {
    let part = shifted_left(b, u32(bit));
    let fits = ucmp_i64(rest, part) >= 0;
    rest = select(rest, sub_i64(rest, part), fits);
    quotient = shifted_left(quotient, 1u) | Long(u32(fits), 0u);
  }
  return vec4u(quotient, rest);
}
fn urem_i64(a: Long, b: Long) -> Long { return divided(a, b).zw; }
fn sdiv_i64(a: Long, b: Long) -> Long {
  return negated_if(divided(abs_i64(a), abs_i64(b)).xy, is_negative(a ^ b));
}
fn srem_i64(a: Long, b: Long) -> Long {
  return negated_if(divided(abs_i64(a), abs_i64(b)).zw, is_negative(a));
}

// WGSL takes a count modulo 32. These take one below 64.
fn shifted_left(x: Long, n: u32) -> Long {
  return select(Long(x.x << n, (x.y << n) | ((x.x >> 1u) >> (31u - n))), Long(0u, x.x << n), n >= 32u);
}
fn shifted_right(x: Long, n: u32) -> Long {
  return select(Long((x.x >> n) | ((x.y << 1u) << (31u - n)), x.y >> n), Long(x.y >> n, 0u), n >= 32u);
}
fn shl_i64(x: Long, n: Long) -> Long { return shifted_left(x, n.x); }
fn lshr_i64(x: Long, n: Long) -> Long { return shifted_right(x, n.x); }
fn ashr_i64(x: Long, n: Long) -> Long {
  return select(shifted_right(x, n.x), ~shifted_right(~x, n.x), is_negative(x));
}
fn leading_zeros(x: Long) -> u32 {
  return select(countLeadingZeros(x.y), 32u + countLeadingZeros(x.x), x.y == 0u);
}
fn cttz_i64(x: Long) -> Long {
  return Long(select(countTrailingZeros(x.x), 32u + countTrailingZeros(x.y), x.x == 0u), 0u);
}

fn signed_i32(x: u32) -> i32 { return i32(x); }
fn trunc_i8_i1(x: u32) -> bool { return (x & 1u) != 0u; }
fn trunc_i64_i32(x: Long) -> u32 { return x.x; }
fn zext_i1_i32(x: bool) -> u32 { return u32(x); }
fn zext_i8_i32(x: u32) -> u32 { return x; }
fn zext_i16_i32(x: u32) -> u32 { return x; }
`;
