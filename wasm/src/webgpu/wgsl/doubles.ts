/**
 * The exact arithmetic of float64, which WGSL lacks, on a `Double`: its bits as a `Long`. Ops use
 * float64 here and there on their way to a float32, and this spares them a trip to the CPU.
 *
 * A finite number is a mantissa times 2 to an exponent. The mantissa's lowest bit also stands for
 * all that were dropped below it, so that it rounds as the exact one would.
 */
export const DOUBLES: string = /* wgsl */ `
fn sign_of(x: Double) -> Double { return Double(0u, x.y & 0x80000000u); }
fn fabs_double(x: Double) -> Double { return x ^ sign_of(x); }
fn fneg_double(x: Double) -> Double { return Double(x.x, x.y ^ 0x80000000u); }
fn copysign_double(x: Double, sign: Double) -> Double { return fabs_double(x) | sign_of(sign); }
fn infinity_double() -> Double { return Double(0u, 0x7ff00000u); }
fn nan_double() -> Double { return Double(0u, 0x7ff80000u); }
fn is_finite_double(x: Double) -> bool { return fabs_double(x).y < 0x7ff00000u; }
fn is_nan_double(x: Double) -> bool { return ucmp_i64(fabs_double(x), infinity_double()) > 0; }
fn uno_double(a: Double, b: Double) -> bool { return is_nan_double(a) || is_nan_double(b); }
fn rank_double(x: Double) -> Long { return negated_if(fabs_double(x), is_negative(x)); }
fn order_double(a: Double, b: Double) -> i32 {
  return select(scmp_i64(rank_double(a), rank_double(b)), 2, uno_double(a, b));
}
fn lt_double(a: Double, b: Double) -> bool { return order_double(a, b) < 0; }
fn le_double(a: Double, b: Double) -> bool { return order_double(a, b) <= 0; }
fn eq_double(a: Double, b: Double) -> bool { return order_double(a, b) == 0; }

// A mantissa whose highest bit is bit 61, in x and y, and the exponent in z.
fn split_double(x: Double) -> vec3u {
  let field = fabs_double(x).y >> 20u;
  let mantissa = Long(x.x, (x.y & 0xfffffu) | (min(field, 1u) << 20u));
  let shift = leading_zeros(mantissa) - 2u;
  return vec3u(shifted_left(mantissa, shift), max(field, 1u) - 1075u - shift);
}
fn sticky_shift(x: Long, count: i32) -> Long {
  let n = u32(min(count, 63));
  let kept = shifted_right(x, n);
  return kept | Long(u32(any(shifted_left(kept, n) != x)), 0u);
}
// The bits of the nearest positive number in a format of so many fraction bits and such a bias.
fn nearest(mantissa: Long, exponent: i32, digits: u32, bias: i32) -> Long {
  if (is_zero(mantissa)) { return Long(); }
  let zeros = leading_zeros(mantissa);
  let field = exponent + 63 - i32(zeros) + bias;
  if (field > 2 * bias) { return shifted_left(long(2 * bias + 1), digits); }
  let kept = sticky_shift(shifted_left(mantissa, zeros), 61 - i32(digits) + max(1 - field, 0));
  let rounded = shifted_right(add_i64(kept, Long(1u + ((kept.x >> 2u) & 1u), 0u)), 2u);
  return add_i64(shifted_left(long(max(field - 1, 0)), digits), rounded);
}
fn nearest_double(mantissa: Long, exponent: i32) -> Double {
  return nearest(mantissa, exponent, 52u, 1023);
}

fn fadd_double(a: Double, b: Double) -> Double {
  let is_swapped = ucmp_i64(fabs_double(a), fabs_double(b)) < 0;
  let large = select(a, b, is_swapped);
  let small = select(b, a, is_swapped);
  let cancels = all(large == fneg_double(small));
  if (!is_finite_double(large)) { return select(large, nan_double(), cancels); }
  if (cancels) { return Double(); }
  let p = split_double(large);
  let q = split_double(small);
  let term = negated_if(sticky_shift(q.xy, i32(p.z - q.z)), is_negative(a ^ b));
  return nearest_double(add_i64(p.xy, term), i32(p.z)) | sign_of(large);
}
fn fsub_double(a: Double, b: Double) -> Double { return fadd_double(a, fneg_double(b)); }
fn fmul_double(a: Double, b: Double) -> Double {
  if (!is_finite_double(a) || !is_finite_double(b)) {
    let is_void = uno_double(a, b) || is_zero(fabs_double(a)) || is_zero(fabs_double(b));
    return select(infinity_double() | sign_of(a ^ b), nan_double(), is_void);
  }
  let p = split_double(a);
  let q = split_double(b);
  let low = wide_product(p.x, q.x);
  let middle = add_i64(add_i64(wide_product(p.x, q.y), wide_product(p.y, q.x)), Long(low.y, 0u));
  let high = add_i64(wide_product(p.y, q.y), Long(middle.y, 0u));
  let dropped = Long(u32((middle.x | low.x) != 0u), 0u);
  return nearest_double(high | dropped, i32(p.z + q.z) + 64) | sign_of(a ^ b);
}
fn fdiv_double(a: Double, b: Double) -> Double {
  let is_large = !is_finite_double(a) || is_zero(fabs_double(b));
  let is_small = !is_finite_double(b) || is_zero(fabs_double(a));
  if (uno_double(a, b) || (is_large && is_small)) { return nan_double(); }
  if (is_large || is_small) { return select(Double(), infinity_double(), is_large) | sign_of(a ^ b); }
  let p = split_double(a);
  let q = split_double(b);
  var rest = p.xy;
  var quotient = Long();
  for (var i = 0; i < 57; i++) {
    let fits = ucmp_i64(rest, q.xy) >= 0;
    rest = shifted_left(select(rest, sub_i64(rest, q.xy), fits), 1u);
    quotient = shifted_left(quotient, 1u) | Long(u32(fits), 0u);
  }
  let dropped = Long(u32(!is_zero(rest)), 0u);
  return nearest_double(quotient | dropped, i32(p.z - q.z) - 56) | sign_of(a ^ b);
}

fn trunc_double(x: Double) -> Double {
  let fraction_bits = 1075 - i32(fabs_double(x).y >> 20u);
  if (fraction_bits > 52) { return sign_of(x); }
  return x & shifted_left(~Long(), u32(max(fraction_bits, 0)));
}
fn floor_double(x: Double) -> Double {
  let whole = trunc_double(x);
  return select(whole, fsub_double(whole, Double(0u, 0x3ff00000u)), lt_double(x, whole));
}
fn ceil_double(x: Double) -> Double { return fneg_double(floor_double(fneg_double(x))); }
fn nearbyint_double(x: Double) -> Double {
  let no_fraction = Double(0u, 0x43300000u);
  let whole = fsub_double(fadd_double(fabs_double(x), no_fraction), no_fraction);
  return select(x, whole | sign_of(x), lt_double(fabs_double(x), no_fraction));
}

fn bitcast_double_i64(x: Double) -> Long { return x; }
fn bitcast_i64_double(x: Long) -> Double { return x; }
fn sitofp_i64_double(x: Long) -> Double { return nearest_double(abs_i64(x), 0) | sign_of(x); }
fn sitofp_i64_float(x: Long) -> f32 {
  if (x.y == 0u && x.x < 0x1000000u) { return f32(x.x); }
  return float(nearest(abs_i64(x), 0, 23u, 127).x | sign_of(x).y);
}
fn fpext_float_double(x: f32) -> Double {
  let sign = sign_of(Double(0u, bitcast<u32>(x)));
  if (!is_finite(x)) { return select(infinity_double() | sign, nan_double(), is_nan(x)); }
  let parts = split_float(x);
  return nearest_double(Long(parts.x, 0u), i32(parts.y)) | sign;
}
fn fptrunc_double_float(x: Double) -> f32 {
  let parts = split_double(x);
  let bits = nearest(parts.xy, i32(parts.z), 23u, 127).x | sign_of(x).y;
  return select(float(bits), nan(), is_nan_double(x));
}
// As on x86, what does not fit in so many bits gives the lowest integer that does.
fn to_integer(x: Double, bits: u32) -> Long {
  let parts = split_double(x);
  let shift = -i32(parts.z);
  if (fabs_double(x).y >> 20u >= 1022u + bits) { return shifted_left(~Long(), bits - 1u); }
  let size = select(shifted_right(parts.xy, u32(min(shift, 63))), shifted_left(parts.xy, 1u), shift < 0);
  return negated_if(size, is_negative(x));
}
`;
