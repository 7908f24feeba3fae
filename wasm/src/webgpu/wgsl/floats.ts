/**
 * float32 as IEEE 754 has it. WGSL may assume that no value is NaN or infinite, and bounds neither
 * a quotient's last bit nor what it gives for a zero. So such values are told by their bits.
 */
export const FLOATS: string = /* wgsl */ `
fn float(bits: u32) -> f32 { return bitcast<f32>(bits); }
fn infinity() -> f32 { return float(0x7f800000u); }
fn nan() -> f32 { return float(0x7fc00000u); }
fn size_of(x: f32) -> u32 { return bitcast<u32>(x) & 0x7fffffffu; }
fn has_sign(x: f32) -> bool { return bitcast<u32>(x) >= 0x80000000u; }
fn is_finite(x: f32) -> bool { return size_of(x) < 0x7f800000u; }
fn is_infinite(x: f32) -> bool { return size_of(x) == 0x7f800000u; }
fn is_nan(x: f32) -> bool { return size_of(x) > 0x7f800000u; }
fn fabs_float(x: f32) -> f32 { return float(size_of(x)); }
fn fneg_float(x: f32) -> f32 { return float(bitcast<u32>(x) ^ 0x80000000u); }
fn copysign_float(x: f32, sign: f32) -> f32 {
  return float(size_of(x) | (bitcast<u32>(sign) & 0x80000000u));
}

fn rank_float(x: f32) -> i32 { return select(i32(size_of(x)), -i32(size_of(x)), has_sign(x)); }
fn uno_float(a: f32, b: f32) -> bool { return max(size_of(a), size_of(b)) > 0x7f800000u; }
fn lt_float(a: f32, b: f32) -> bool { return (rank_float(a) < rank_float(b)) & !uno_float(a, b); }
fn le_float(a: f32, b: f32) -> bool { return (rank_float(a) <= rank_float(b)) & !uno_float(a, b); }
fn eq_float(a: f32, b: f32) -> bool { return (rank_float(a) == rank_float(b)) & !uno_float(a, b); }

// The size of a finite x is a whole mantissa, whose highest bit is bit 23, times 2 to an exponent.
fn split_float(x: f32) -> vec2u {
  let field = size_of(x) >> 23u;
  let mantissa = (size_of(x) & 0x7fffffu) | (min(field, 1u) << 23u);
  let shift = countLeadingZeros(mantissa) - 8u;
  return vec2u(mantissa << shift, max(field, 1u) - 150u - shift);
}
// The same as a fraction from 1/2 up to 1, and its exponent.
fn frexp_0(x: f32) -> f32 {
  let fraction = float((split_float(x).x & 0x7fffffu) | 0x3f000000u);
  return select(x, copysign_float(fraction, x), is_finite(x) && size_of(x) != 0u);
}
fn frexp_1(x: f32) -> u32 { return select(split_float(x).y + 24u, 0u, size_of(x) == 0u); }
// A positive normal x times 2 to the n. A GPU's product would flush a subnormal result to zero.
fn scaled(x: f32, n: i32) -> f32 {
  let field = i32(size_of(x) >> 23u) + n;
  let mantissa = (size_of(x) & 0x7fffffu) | 0x800000u;
  let subnormal = ((mantissa >> u32(clamp(-field, 0, 31))) + 1u) >> 1u;
  return float(select(min((u32(min(field, 255) - 1) << 23u) + mantissa, 0x7f800000u), subnormal, field < 1));
}

// A rough quotient of the mantissas is mended by its exact remainder. That is in integers, since a
// driver may rearrange floats until a correction cancels.
fn fdiv_float(a: f32, b: f32) -> f32 {
  let p = split_float(a).x | 0x800000u;
  let q = i32(split_float(b).x | 0x800000u);
  let shift = 23u + u32(i32(p) < q);
  var quotient = i32(f32(p) * f32(1u << shift) / f32(q));
  quotient += i32(round(f32(i32(p << shift) - quotient * q) / f32(q)));
  let twice_rest = 2 * (i32(p << shift) - quotient * q);
  quotient += i32(twice_rest > q) - i32(twice_rest < -q);
  var size = scaled(f32(quotient), i32(split_float(a).y - split_float(b).y - shift));
  let is_large = !is_finite(a) | (size_of(b) == 0u);
  let is_small = !is_finite(b) | (size_of(a) == 0u);
  size = select(select(size, 0.0, is_small), infinity(), is_large);
  size = select(size, nan(), uno_float(a, b) | (is_large & is_small));
  return copysign_float(size, float(bitcast<u32>(a) ^ bitcast<u32>(b)));
}
fn sqrt_float(x: f32) -> f32 {
  if (size_of(x) == 0u || eq_float(x, infinity())) { return x; }
  if (has_sign(x) || is_nan(x)) { return nan(); }
  let parts = split_float(x);
  let shift = 24u - (parts.y & 1u);
  var root = i32(sqrt(f32(parts.x) * f32(1u << shift)));
  root += i32(round(f32(i32(parts.x << shift) - root * root) / f32(2 * root)));
  let rest = i32(parts.x << shift) - root * root;
  root += i32(rest > root) - i32(rest <= -root);
  return scaled(f32(root), i32(parts.y - shift) >> 1u);
}
// Within two units in the last place, for the norms. It takes a subnormal x for 0.
fn inverse_root(x: f32) -> f32 {
  let finite = select(select(inverseSqrt(x), nan(), has_sign(x)), infinity(), size_of(x) < 0x800000u);
  return select(select(nan(), 0.0, eq_float(x, infinity())), finite, is_finite(x));
}
fn frem_float(x: f32, y: f32) -> f32 {
  if (!is_finite(x) || is_nan(y) || size_of(y) == 0u) { return nan(); }
  if (size_of(x) < size_of(y)) { return x; }
  let p = split_float(x);
  let q = split_float(y);
  var rest = p.x % q.x;
  for (var n = i32(p.y - q.y); n > 0; n -= 8) { rest = (rest << u32(min(n, 8))) % q.x; }
  return copysign_float(select(scaled(f32(rest), i32(q.y)), 0.0, rest == 0u), x);
}

fn trunc_float(x: f32) -> f32 {
  let fraction_bits = 150 - i32(size_of(x) >> 23u);
  let kept = select(0xffffffffu << u32(max(fraction_bits, 0)), 0x80000000u, fraction_bits > 23);
  return float(bitcast<u32>(x) & kept);
}
fn floor_float(x: f32) -> f32 {
  return select(trunc_float(x), trunc_float(x) - 1.0, lt_float(x, trunc_float(x)));
}
fn ceil_float(x: f32) -> f32 { return fneg_float(floor_float(fneg_float(x))); }
fn nearbyint_float(x: f32) -> f32 { return select(x, copysign_float(round(x), x), is_finite(x)); }
fn round_float(x: f32) -> f32 {
  let whole = trunc_float(x);
  return select(whole, whole + copysign_float(1.0, x), le_float(0.5, fabs_float(x - whole)));
}

fn bitcast_float_i32(x: f32) -> u32 { return bitcast<u32>(x); }
fn bitcast_i32_float(x: u32) -> f32 { return float(x); }
fn uitofp_i1_float(x: bool) -> f32 { return f32(x); }
fn uitofp_i16_float(x: u32) -> f32 { return f32(x); }
fn sitofp_i32_float(x: u32) -> f32 { return f32(i32(x)); }
`;
