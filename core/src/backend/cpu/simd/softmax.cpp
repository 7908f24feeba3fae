// A row at a time, so that the passes after the first find it in the cache.
#include "backend/cpu/simd/softmax.h"

#include "backend/cpu/simd/backend.h"
#include "backend/cpu/simd/dense.h"
#include "backend/cpu/simd/exp.h"
#include "backend/cpu/threads.h"

namespace sampan {

template <class T>
void softmax_row(T* y, const T* x, size_t n, bool logarithm) {
  // This maximum may miss a NaN, which still reaches the sum.
  const auto larger = [](Batch<T> a, Batch<T> b) { return xsimd::max(a, b); };
  const Batch<T> peak =
      reduce_max(fold_lanes<T>(0, n, larger, x[0], [=](auto at) { return at.load(x); }));
  [[maybe_unused]] const Exponential power = exponential;
  const T total = sum_of<T>(n, [=](auto at) {
    Batch<T> weight = at.load(x) - peak;
    if constexpr (std::same_as<T, float>) {
      weight = power.up_to_one(weight);
    } else {
      weight = exp(weight);
    }
    at.store(y, weight);
    return weight;
  });
  if (logarithm) {
    fill_with(y, n, [=, shift = std::log(total)](auto v) { return v - peak - shift; }, x);
  } else {
    fill_with(y, n, [scale = 1 / total](auto weight) { return weight * scale; }, y);
  }
}

template void softmax_row(float* y, const float* x, size_t n, bool logarithm);

bool SimdBackend::softmax(View y, View x, bool logarithm) {
  const int64_t n = x.shape.back(), size = x.size();
  const auto run = [&](auto* out, auto* in) {
    each_range(size / n, 6 * size, [=](int64_t row, int64_t end) {
      for (; row < end; ++row) softmax_row(out + row * n, in + row * n, n, logarithm);
    });
  };
  return run_fused(run, y, x);
}

}  // namespace sampan
