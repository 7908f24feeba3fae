/**
 * C's functions of float32, to a few units in the last place. WGSL promises far less of its own,
 * such as 11 bits for a sine. Each reduces its argument, and sums a Taylor series.
 */
export const ELEMENTARY: string = /* wgsl */ `
// exp(x) - 1 - x, for an x up to 0.35 in size.
fn exp_tail(x: f32) -> f32 {
  let higher = 1.0 / 120 + x * (1.0 / 720 + x * (1.0 / 5040 + x * (1.0 / 40320)));
  return x * x * (0.5 + x * (1.0 / 6 + x * (1.0 / 24 + x * higher)));
}
fn exp_float(x: f32) -> f32 {
  let near = select(copysign_float(128.0, x), x, size_of(x) < 0x43000000u);
  let n = round(near * 1.442695041);
  // ln 2 comes in two parts, of which the first has exact multiples.
  let rest = fma(n, -1.4286068203e-6, fma(n, -0.693145751953125, near));
  return select(scaled(1.0 + (rest + exp_tail(rest)), i32(n)), x, is_nan(x));
}
fn expm1_float(x: f32) -> f32 {
  return select(exp_float(x) - 1.0, copysign_float(x + exp_tail(x), x), lt_float(fabs_float(x), 0.35));
}

// log((1 + s) / (1 - s)) - 2s, for an s up to 0.18 in size.
fn log_tail(s: f32) -> f32 {
  let t = s * s;
  return s * t * (2.0 / 3 + t * (2.0 / 5 + t * (2.0 / 7 + t * (2.0 / 9 + t * (2.0 / 11)))));
}
// log(1 + x), for an x from -0.3 to 0.42. Since 2s is x - xs, the largest term is exact.
fn log_near_one(x: f32) -> f32 {
  let s = x / (2.0 + x);
  return x + (log_tail(s) - x * s);
}
// A positive x as a number between the roots of 1/2 and of 2, and a power of 2.
fn log_parts(x: f32) -> vec2f {
  let is_low = frexp_0(x) < 0.70710678;
  return vec2f(frexp_0(x) * (1.0 + f32(is_low)), f32(i32(frexp_1(x)) - i32(is_low)));
}
fn log_or_edge(x: f32, logarithm: f32) -> f32 {
  if (size_of(x) == 0u) { return fneg_float(infinity()); }
  return select(select(x, logarithm, is_finite(x)), nan(), has_sign(x));
}
fn log_float(x: f32) -> f32 {
  let parts = log_parts(x);
  let low = fma(parts.y, 1.4286068203e-6, log_near_one(parts.x - 1.0));
  return log_or_edge(x, fma(parts.y, 0.693145751953125, low));
}
fn log1p_float(x: f32) -> f32 {
  let is_near = lt_float(-0.29, x) && lt_float(x, 0.41);
  return select(log_float(1.0 + x), copysign_float(log_near_one(x), x), is_near);
}

// These go through float64, so that whole results are exact.
fn wide_log2(x: f32) -> Double {
  let parts = log_parts(x);
  let above = fpext_float_double(parts.x - 1.0);
  let s = fdiv_double(above, fadd_double(above, Double(0u, 0x40000000u)));
  let half = fadd_double(s, fpext_float_double(0.5 * log_tail(fptrunc_double_float(s))));
  let twice_log2_e = Double(0x652b82feu, 0x40071547u);
  return fadd_double(fmul_double(half, twice_log2_e), fpext_float_double(parts.y));
}
fn log2_float(x: f32) -> f32 { return log_or_edge(x, fptrunc_double_float(wide_log2(x))); }
fn log10_float(x: f32) -> f32 {
  let log10_2 = Double(0x509f79ffu, 0x3fd34413u);
  return log_or_edge(x, fptrunc_double_float(fmul_double(wide_log2(x), log10_2)));
}
fn positive_pow(x: f32, y: f32) -> f32 {
  let extreme = select(0.0, infinity(), lt_float(1.0, x) != has_sign(y));
  if (size_of(x) == 0u || !is_finite(x) || !is_finite(y)) { return select(extreme, 1.0, eq_float(x, 1.0)); }
  let exponent = fmul_double(wide_log2(x), fpext_float_double(y));
  let n = nearbyint_float(fptrunc_double_float(exponent));
  if (lt_float(200.0, fabs_float(n))) { return extreme; }
  let ln_2 = Double(0xfefa39efu, 0x3fe62e42u);
  let rest = fmul_double(fsub_double(exponent, fpext_float_double(n)), ln_2);
  let above = fadd_double(rest, fpext_float_double(exp_tail(fptrunc_double_float(rest))));
  return scaled(fptrunc_double_float(fadd_double(Double(0u, 0x3ff00000u), above)), i32(n));
}
fn pow_float(x: f32, y: f32) -> f32 {
  if (eq_float(y, 2.0)) { return x * x; }
  if (eq_float(y, 0.5) && !has_sign(x)) { return sqrt_float(x); }
  if (size_of(y) == 0u || eq_float(x, 1.0)) { return 1.0; }
  let is_whole = eq_float(trunc_float(y), y);
  if (uno_float(x, y) || (lt_float(x, 0.0) && is_finite(x) && !is_whole)) { return nan(); }
  let is_odd = is_whole && !eq_float(trunc_float(0.5 * y), 0.5 * y);
  return copysign_float(positive_pow(fabs_float(x), y), select(1.0, x, is_odd));
}

// The size of x as an angle within π/4 of 0, and a count of quarter turns. Only 96 bits of 2/π
// matter: the higher ones give whole turns.
fn quarter_turns(x: f32) -> vec2f {
  if (size_of(x) < 0x3f400000u) { return vec2f(fabs_float(x), 0.0); }
  var digits = array(0u, 0xa2f9836eu, 0x4e441529u, 0xfc2757d1u, 0xf534ddc0u, 0xdb629599u, 0x3c439041u, 0xfe5163abu);
  let parts = split_float(x);
  let start = min(parts.y + 30u, 134u);
  var window: vec3u;
  for (var i = 0u; i < 3u; i++) {
    window[i] = shifted_left(Long(digits[start / 32u + i + 1u], digits[start / 32u + i]), start % 32u).y;
  }
  let turns = add_i64(mul_i64(window.yx, Long(parts.x, 0u)), Long(wide_product(window.z, parts.x).y, 0u));
  let rest = shifted_left(turns, 2u);
  let size = f32(abs_i64(rest).y) * 0x1p-32f + f32(abs_i64(rest).x) * 0x1p-64f;
  return vec2f(select(size, -size, is_negative(rest)) * 1.570796327, f32((turns.y + 0x20000000u) >> 30u));
}
// The sine of the size of x, after so many more quarter turns.
fn turned_sine(x: f32, more: u32) -> f32 {
  let reduced = quarter_turns(x);
  let t = reduced.x * reduced.x;
  let sine = reduced.x - reduced.x * t * (1.0 / 6 - t * (1.0 / 120 - t * (1.0 / 5040 - t * (1.0 / 362880))));
  let cosine = 1.0 - t * (0.5 - t * (1.0 / 24 - t * (1.0 / 720 - t * (1.0 / 40320 - t * (1.0 / 3628800)))));
  let turns = u32(reduced.y) + more;
  let size = select(sine, cosine, (turns & 1u) != 0u);
  return select(nan(), select(size, -size, (turns & 2u) != 0u), is_finite(x));
}
fn sin_float(x: f32) -> f32 { return select(turned_sine(x, 0u), fneg_float(turned_sine(x, 0u)), has_sign(x)); }
fn cos_float(x: f32) -> f32 { return turned_sine(x, 1u); }
fn tan_float(x: f32) -> f32 { return fdiv_float(sin_float(x), cos_float(x)); }

fn atan2_float(y: f32, x: f32) -> f32 {
  if (uno_float(x, y)) { return nan(); }
  let small = min(size_of(x), size_of(y));
  let large = max(size_of(x), size_of(y));
  var slope = select(fdiv_float(float(small), float(large)), f32(small != 0u), small == large);
  let is_steep = slope > 0.41421356;
  slope = select(slope, (slope - 1.0) / (slope + 1.0), is_steep);
  var series = 0.0;
  for (var n = 19.0; n > 1.0; n -= 2.0) { series = slope * slope * (1.0 / n - series); }
  var angle = (slope - slope * series) + select(0.0, 0.785398163, is_steep);
  angle = select(angle, 1.570796327 - angle, size_of(y) > size_of(x));
  return copysign_float(select(angle, 3.141592654 - angle, has_sign(x)), y);
}
fn atan_float(x: f32) -> f32 { return atan2_float(x, 1.0); }
fn asin_float(x: f32) -> f32 { return atan2_float(x, sqrt_float((1.0 - x) * (1.0 + x))); }
fn acos_float(x: f32) -> f32 { return atan2_float(sqrt_float((1.0 - x) * (1.0 + x)), x); }
fn hypot_float(x: f32, y: f32) -> f32 {
  if (is_infinite(x) || is_infinite(y)) { return infinity(); }
  let large = float(max(size_of(x), size_of(y)));
  if (is_nan(large) || size_of(large) == 0u) { return large; }
  let unit = scaled(1.0, i32(frexp_1(large)) - 1);
  let sides = vec2f(fdiv_float(x, unit), fdiv_float(y, unit));
  return scaled(sqrt_float(sides.x * sides.x + sides.y * sides.y), i32(frexp_1(large)) - 1);
}

// exp(|x|) overflows before half of it does.
fn half_exp(x: f32) -> f32 {
  let root = exp_float(0.5 * fabs_float(x));
  return fma(0.5, root, 0.0) * root;
}
fn sinh_float(x: f32) -> f32 {
  let grown = expm1_float(fabs_float(x));
  let near = 0.5 * (grown + grown / (grown + 1.0));
  return copysign_float(select(half_exp(x), near, lt_float(fabs_float(x), 20.0)), x);
}
fn cosh_float(x: f32) -> f32 {
  let grown = exp_float(fabs_float(x));
  return select(half_exp(x), 0.5 * (grown + fdiv_float(1.0, grown)), lt_float(fabs_float(x), 20.0));
}
fn tanh_float(x: f32) -> f32 {
  let grown = expm1_float(2.0 * fabs_float(x));
  return copysign_float(select(fdiv_float(grown, grown + 2.0), 1.0, lt_float(10.0, fabs_float(x))), x);
}
fn asinh_float(x: f32) -> f32 {
  let size = fabs_float(x);
  if (!lt_float(size, 1e9)) { return copysign_float(log_float(size) + 0.693147181, x); }
  return copysign_float(log1p_float(size + x * x / (1.0 + sqrt(1.0 + x * x))), x);
}
fn acosh_float(x: f32) -> f32 {
  if (!le_float(1.0, x)) { return nan(); }
  if (lt_float(1e9, x)) { return log_float(x) + 0.693147181; }
  return log1p_float((x - 1.0) + sqrt_float((x - 1.0) * (x + 1.0)));
}
fn atanh_float(x: f32) -> f32 {
  let size = fabs_float(x);
  return copysign_float(0.5 * log1p_float(fdiv_float(2.0 * size, 1.0 - size)), x);
}

fn erf_float(x: f32) -> f32 {
  if (!lt_float(fabs_float(x), 4.0)) { return select(copysign_float(1.0, x), x, is_nan(x)); }
  let t = x * x;
  var sum = 0.0;
  if (t < 1.5) {
    for (var n = 13.0; n > 0.0; n -= 1.0) { sum = t / n * (1.0 / (2.0 * n + 1.0) - sum); }
    return copysign_float(1.128379167 * x * (1.0 - sum), x);
  }
  // The continued fraction of 1 - erf(x).
  for (var n = 24.0; n > 0.0; n -= 2.0) { sum = n * (n - 1.0) / (2.0 * (t + n) + 1.0 - sum); }
  return copysign_float(1.0 - 1.128379167 * abs(x) * exp_float(-t) / (2.0 * t + 1.0 - sum), x);
}
`;
