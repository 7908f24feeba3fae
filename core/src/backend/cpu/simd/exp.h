#pragma once

#include "backend/cpu/simd/batch.h"

namespace sampan {

/// Not const, so that they are loaded: V8 would build each constant vector anew on every turn of a
/// loop, which doubles its time.
struct ExpNumbers {
  float log2_e = 1.44269504F;
  /// Adding this rounds a number to a whole one, and leaves that in the lowest bits.
  float rounder = 0x1.8p23F;
  /// -ln 2 in two parts. The first is short, so its products are exact.
  float ln2_high = -0x1.62e4p-1F, ln2_low = -1.42860677e-6F;
  /// Fitted to (exp(r) - 1 - r) / r^2, for the least relative error of exp(r).
  float series[5] = {0.00138144667F, 0.00836878043F, 0.0416683942F, 0.166665201F, 0.499999934F};
  float one = 1, lowest = -87.3365F, too_high = 88.7228394F, infinity = HUGE_VALF;
};
inline ExpNumbers exp_numbers;

}  // namespace sampan

// Functors find this beside xsimd's own, which it replaces for float32. That one cannot use relaxed
// FMA, and overflows before float32 does.
namespace xsimd {

/// Within one unit in the last place. A result too small to be a normal number becomes 0.
[[gnu::always_inline]] inline batch<float> exp(const batch<float>& x) {
  using Floats = batch<float>;
  const auto& k = sampan::exp_numbers;
  const auto madd = [](Floats a, Floats b, Floats c) { return sampan::multiply_add(a, b, c); };
  // x = n ln 2 + r
  const Floats rounded = madd(x, k.log2_e, k.rounder), n = rounded - k.rounder;
  const Floats r = madd(n, k.ln2_low, madd(n, k.ln2_high, x)), square = r * r;
  const Floats high = madd(square, k.series[0], madd(r, k.series[1], k.series[2]));
  const Floats series = madd(high, square, madd(r, k.series[3], k.series[4]));
  const Floats near_one = madd(series, square, r) + k.one;
  const auto bits = bitwise_cast<uint32_t>(near_one) + (bitwise_cast<uint32_t>(rounded) << 23);
  const Floats within = select(x < k.lowest, Floats(0), bitwise_cast<float>(bits));
  return select(x < k.too_high, within, x + k.infinity);
}

}  // namespace xsimd
