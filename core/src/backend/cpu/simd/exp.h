// The exponential of a float32 batch, within one unit in the last place. xsimd's cannot use relaxed
// FMA, and overflows before float32 does. A result too small to be a normal number becomes 0.
#pragma once

#include "backend/cpu/simd/batch.h"

namespace sampan {

struct Exponential {
  using Floats = Batch<float>;

  [[gnu::always_inline]] Floats operator()(Floats x) const {
    const auto [power, rest] = split(x);
    // The power of two may itself be out of range, so it is added to the exponent's bits.
    const auto bits =
        xsimd::bitwise_cast<uint32_t>(power) - xsimd::bitwise_cast<uint32_t>(Floats(one));
    const Floats y = xsimd::bitwise_cast<float>(bits + xsimd::bitwise_cast<uint32_t>(rest + one));
    return select(x < too_high, select(x < lowest, Floats(0), y), x + infinity);
  }

  /// The same in fewer steps, for an `x` that is not positive.
  [[gnu::always_inline]] Floats up_to_one(Floats x) const {
    const auto [power, rest] = split(x);
    return select(x < lowest, Floats(0), multiply_add(rest, power, power));
  }

  /// 2^n and exp(r) - 1, where x = n ln 2 + r.
  [[gnu::always_inline]] std::pair<Floats, Floats> split(Floats x) const {
    const auto madd = [](Floats a, Floats b, Floats c) { return multiply_add(a, b, c); };
    const Floats rounded = madd(x, log2_e, rounder), n = rounded - rounder;
    const Floats r = madd(n, ln2_low, madd(n, ln2_high, x)), square = r * r;
    const Floats high = madd(square, series[0], madd(r, series[1], series[2]));
    return {xsimd::bitwise_cast<float>(xsimd::bitwise_cast<uint32_t>(rounded) << 23),
            madd(madd(high, square, madd(r, series[3], series[4])), square, r)};
  }

  float log2_e = 1.44269504F;
  /// Adding this rounds a number to a whole one, and leaves that in the lowest bits with the bias
  /// of an exponent.
  float rounder = 0x1.8p23F + 127;
  /// -ln 2 in two parts. The first is short, so its products are exact.
  float ln2_high = -0x1.62e4p-1F, ln2_low = -1.42860677e-6F;
  /// Fitted to (exp(r) - 1 - r) / r^2, for the least relative error of exp(r).
  float series[5] = {0.00138144667F, 0.00836878043F, 0.0416683942F, 0.166665201F, 0.499999934F};
  float one = 1, lowest = -87.3365F, too_high = 88.7228394F, infinity = HUGE_VALF;
};

/// Not const, so that its numbers are loaded. V8 would build a constant vector anew on every turn
/// of a loop, which doubles the loop's time.
inline Exponential exponential;

}  // namespace sampan

namespace xsimd {

// Functors find these beside the templates of the same names, and prefer them.

[[gnu::always_inline]] inline batch<float> mad(batch<float> a, batch<float> b, batch<float> c) {
  return sampan::multiply_add(a, b, c);
}

[[gnu::always_inline]] inline batch<float> exp(const batch<float>& x) {
  return sampan::exponential(x);
}

}  // namespace xsimd
