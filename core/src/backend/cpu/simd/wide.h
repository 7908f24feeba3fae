// Functions such as `sin` of float32, in batches. They are computed in float64 and rounded once, so
// they give what the standard library gives for all but a few inputs in a million.
#pragma once

#include "backend/cpu/simd/dense.h"

namespace sampan {

struct WideBatch : Batch<double> {
  static constexpr bool kIsWide = true;
};

/// WebAssembly's two lanes would gain little, for a larger download.
template <class F, class... In>
concept HasWideForm = !XSIMD_WITH_WASM && requires(F f) { f((In(), WideBatch())...); };

/// out[i] = f(in[i]...), for float32 that is held in float64. A functor whose `kWideIsExact` gives
/// just what its float32 form gives, also where that is zero.
template <class F, class... In>
void fill_wide(double* out, size_t n, F f, const In*... in) {
  constexpr bool is_exact = requires { F::kWideIsExact; };
  each_batch<double>(n, [=](auto at) {
    const Batch<double> y = f(WideBatch{at.load(in)}...);
    // xsimd does not follow the standard at zeros, infinities and NaN.
    const auto is_plain = (is_exact ? y == y : abs(y) > 0) && abs(y) < HUGE_VAL;
    if (all(is_plain)) return at.store(out, y);
    if constexpr (sizeof...(in) == 1) {
      // Where one of these functions is zero at zero, it keeps the sign.
      const Batch<double> x = at.load(in...);
      if (all(is_plain || (x == 0 && y == 0))) return at.store(out, select(is_plain, y, x));
    }
    for (size_t i = at.first; i < std::min(at.first + y.size, n); ++i)
      out[i] = f(static_cast<std::conditional_t<is_exact, float, In>>(in[i])...);
  });
}

}  // namespace sampan
