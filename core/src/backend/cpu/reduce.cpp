// Reductions over any axes, in the order of memory. Short stretches are folded in SIMD registers
// and then into float64 totals, so the rounding error does not grow with the length of a sum.
#include <algorithm>
#include <vector>

#include "backend/cpu/convert.h"
#include "backend/cpu/cpu.h"
#include "backend/cpu/fold.h"
#include "backend/cpu/simd.h"
#include "backend/runs.h"

namespace sampan {
namespace {

template <class T>
using Total = std::conditional_t<std::floating_point<T>, double, T>;

/// Rows folded together before their partial results join the totals.
constexpr int64_t kRowsPerFlush = 64;

template <class T, class F>
Total<T> fold_array(F f, const T* x, size_t n) {
  Total<T> total = F::template kIdentity<Total<T>>;
  size_t i = 0;
  if constexpr (Vectorised<F, T, T>) {
    // Independent chains hide the latency of each step.
    constexpr size_t width = Batch<T>::size, chains = 4;
    if (n >= chains * width) {
      Batch<T> partial[chains];
      for (auto& chain : partial) chain = Batch<T>::load_unaligned(x + i), i += width;
      while (i + chains * width <= n) {
        for (auto& chain : partial) chain = f(chain, Batch<T>::load_unaligned(x + i)), i += width;
      }
      T lanes[width];
      f(f(partial[0], partial[1]), f(partial[2], partial[3])).store_unaligned(lanes);
      for (const T lane : lanes) total = f(total, Total<T>(lane));
    }
  }
  for (; i < n; ++i) total = f(total, Total<T>(x[i]));
  return total;
}

template <class T, class F>
void fold_into(F f, T* partial, const T* x, size_t n) {
  size_t i = 0;
  if constexpr (Vectorised<F, T, T>) {
    for (; i + Batch<T>::size <= n; i += Batch<T>::size) {
      f(Batch<T>::load_unaligned(partial + i), Batch<T>::load_unaligned(x + i))
          .store_unaligned(partial + i);
    }
  }
  for (; i < n; ++i) partial[i] = f(partial[i], x[i]);
}

/// The innermost axis is reduced: each run goes into one total.
template <class T, class F>
void fold_along_runs(F f, Runs& run, DType dtype) {
  T staged[kChunk];
  for (; run; run.next()) {
    const Strip x{run.at[0], dtype, run.steps[0]};
    auto& total = element<Total<T>>(run.at[1]);
    for (int64_t first = 0; first < run.length; first += kChunk) {
      const int64_t n = std::min(kChunk, run.length - first);
      total = f(total, fold_array(f, dense(x.from(first), n, staged), n));
    }
  }
}

/// The innermost axis is kept: runs are rows, folded onto each other.
template <class T, class F>
void fold_across_runs(F f, Runs& run, DType dtype) {
  constexpr int64_t columns = 4 * kChunk * sizeof(float) / sizeof(T);
  T staged[columns], partial[columns];
  const Runs::Axis rows = run.take_rows(1);
  for (; run; run.next()) {
    for (int64_t first = 0; first < run.length; first += columns) {
      const int64_t n = std::min(columns, run.length - first);
      Strip x = Strip{run.at[0], dtype, run.steps[0]}.from(first);
      for (int64_t row = 0; row < rows.size;) {
        std::fill_n(partial, n, F::template kIdentity<T>);
        for (const int64_t end = std::min(rows.size, row + kRowsPerFlush); row < end; ++row) {
          fold_into(f, partial, dense(x, n, staged), n);
          x.data += rows.steps[0];
        }
        for (int64_t i = 0; i < n; ++i) {
          auto& total = element<Total<T>>(run.at[1] + (first + i) * run.steps[1]);
          total = f(total, Total<T>(partial[i]));
        }
      }
    }
  }
}

}  // namespace

void CpuBackend::reduce(const fn::Fold& fold, View out, View x) {
  with_fold(fold, x.dtype, [&]<class T, class F>(F f) {
    int64_t results = 1;
    for (const int64_t size : out.shape) results *= size;
    std::vector<Total<T>> totals(results, F::template kIdentity<Total<T>>);
    const Strip strip = Strip::of(totals.data());

    Runs run({x, {strip.data, strip.dtype, out.shape, out.strides}});
    if (run.steps[1] == 0) {
      fold_along_runs<T>(f, run, x.dtype);
    } else {
      fold_across_runs<T>(f, run, x.dtype);
    }
    convert({out.data, out.dtype, size_of(out.dtype)}, strip, results);
  });
}

}  // namespace sampan
