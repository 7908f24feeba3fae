// Distances among points of float32, in memory that does not grow with the pairs times the
// coordinates. Their squares add up in float64, where they neither overflow nor underflow.
#include "backend/cpu/convert.h"
#include "backend/cpu/memory.h"
#include "backend/cpu/simd/backend.h"
#include "backend/cpu/simd/dense.h"
#include "backend/cpu/threads.h"

namespace sampan {

bool SimdBackend::pair_distances(View out, View x) {
  if (XSIMD_WITH_WASM || x.dtype != DType::Float32) return false;
  constexpr int64_t kBatches = 4, kBlock = kBatches * Batch<double>::size;
  const int64_t n = x.shape[0], size = x.shape[1], row = n + kBlock;
  const Scratch<double> by_coordinate(size * row);
  for (int64_t k = 0; k < size; ++k) {
    double* to = by_coordinate.data() + k * row;
    convert(Strip::of(to), Strip{x.data + k * sizeof(float), x.dtype, size * size_of(x.dtype)}, n);
    std::fill_n(to + n, kBlock, 0);
  }
  each_range(n, out.size() * size / 8, [&](int64_t i, int64_t end) {
    for (; i < end; ++i) {
      float* distances = &element<float>(out.data) + i * (2 * n - i - 1) / 2;
      for (int64_t j = i + 1; j < n; j += kBlock, distances += kBlock) {
        Batch<double> totals[kBatches] = {};
        for (const double* at = by_coordinate.data(); at < by_coordinate.data() + size * row;
             at += row) {
          for (size_t b = 0; b < kBatches; ++b) {
            const Batch<double> gap = Whole<double>{b * Batch<double>::size}.load(at + j) - at[i];
            totals[b] = multiply_add(gap, gap, totals[b]);
          }
        }
        double roots[kBlock];
        for (size_t b = 0; b < kBatches; ++b)
          Whole<double>{b * Batch<double>::size}.store(roots, sqrt(totals[b]));
        std::copy_n(roots, std::min(kBlock, n - j), distances);
      }
    }
  });
  return true;
}

}  // namespace sampan
