#include <algorithm>
#include <complex>

#include "backend/cpu/cpu.h"
#include "backend/factorings.h"

namespace sampan {
namespace {

int64_t matrix_count(const View& a) {
  int64_t count = 1;
  for (const int64_t size : a.shape.first(a.shape.size() - 2)) count *= size;
  return count;
}

template <class T>
void eliminate(View view, int64_t* swaps) {
  const int64_t m = view.shape.rbegin()[1], n = view.shape.back();
  T* a = reinterpret_cast<T*>(view.data);
  for (int64_t left = matrix_count(view); left > 0; --left, a += m * n) {
    for (int64_t k = 0; k < std::min(m, n); ++k) {
      int64_t best = k;
      for (int64_t i = k; i < m; ++i) {
        if (std::abs(a[i * n + k]) > std::abs(a[best * n + k])) best = i;
      }
      *swaps++ = best;
      if (best != k) std::swap_ranges(a + k * n, a + k * n + n, a + best * n);
      if (a[k * n + k] == T(0)) continue;
      for (int64_t i = k + 1; i < m; ++i) {
        const T ratio = a[i * n + k] /= a[k * n + k];
        for (int64_t j = k + 1; j < n; ++j) a[i * n + j] -= ratio * a[k * n + j];
      }
    }
  }
}

template <class T>
void substitute_rows(View view, const T* a, bool upper) {
  const int64_t m = view.shape.rbegin()[1], n = view.shape.back();
  T* b = reinterpret_cast<T*>(view.data);
  for (int64_t left = matrix_count(view); left > 0; --left, a += m * m, b += m * n) {
    for (int64_t step = 0; step < m; ++step) {
      const int64_t i = upper ? m - 1 - step : step;
      for (int64_t k = upper ? i + 1 : 0; k < (upper ? m : i); ++k) {
        for (int64_t j = 0; j < n; ++j) b[i * n + j] -= a[i * m + k] * b[k * n + j];
      }
      for (int64_t j = 0; j < n; ++j) b[i * n + j] /= a[i * m + i];
    }
  }
}

}  // namespace

void CpuBackend::factor(Factoring /*how*/, View a, std::span<const View> others) {
  auto* swaps = reinterpret_cast<int64_t*>(others[0].data);
  a.dtype == DType::Float64 ? eliminate<double>(a, swaps)
                            : eliminate<std::complex<double>>(a, swaps);
}

void CpuBackend::substitute(View b, View triangle, bool upper) {
  if (b.dtype == DType::Float64) {
    substitute_rows(b, reinterpret_cast<double*>(triangle.data), upper);
  } else {
    substitute_rows(b, reinterpret_cast<std::complex<double>*>(triangle.data), upper);
  }
}

}  // namespace sampan
