// Reductions over any axes, in the order of memory. Short stretches are folded in SIMD registers
// and then into float64 totals, so the rounding error does not grow with the length of a sum.
#include <algorithm>

#include "backend/cpu/convert.h"
#include "backend/cpu/simd/backend.h"
#include "backend/cpu/simd/dense.h"
#include "backend/cpu/walk.h"

namespace sampan {
namespace {

template <class T>
using Total = std::conditional_t<std::floating_point<T>, double, T>;

/// Rows folded together before their partial results join the totals.
constexpr int64_t kRowsPerFlush = 64;

/// Fewer elements than this are folded one by one, and so alike on every instruction set.
constexpr size_t kFewest = 24;

template <class T, class F>
Total<T> fold_array(F f, const T* x, size_t n) {
  Total<T> total = F::template kIdentity<Total<T>>;
  size_t i = 0;
  if constexpr (Vectorised<F, T, T>) {
    constexpr bool is_exact = std::same_as<F, fn::Maximum> || std::same_as<F, fn::Minimum>;
    for (; (is_exact || n >= kFewest) && i < n; i += kStretch<T>) {
      const Batch<T> lanes =
          fold_lanes<T>(i, std::min(n, i + kStretch<T>), f, F::template kIdentity<T>,
                        [=](auto at) { return at.load(x); });
      total = f(total, Total<T>(xsimd::reduce(f, lanes)));
    }
  }
  for (; i < n; ++i) total = f(total, Total<T>(x[i]));
  return total;
}

template <class T, class F>
void fold_into(F f, T* partial, const T* x, size_t n) {
  if constexpr (Vectorised<F, T, T>) {
    // A load of part of a batch would have to wait for the last row's store.
    if (n >= Batch<T>::size) return fill_with(partial, n, f, partial, x);
  }
  for (size_t i = 0; i < n; ++i) partial[i] = f(partial[i], x[i]);
}

/// The innermost axis is reduced: each run goes into one total.
template <class T, class F>
void fold_along_runs(F f, Runs& run, DType dtype) {
  T staged[kChunk];
  for (; run; run.next()) {
    const Strip x{run.at[0], dtype, run.steps[0]};
    auto& total = element<Total<T>>(run.at[1]);
    const int64_t chunk = x.is_dense(dtype_of<T>()) ? run.length : kChunk;
    for (int64_t first = 0; first < run.length; first += chunk) {
      const int64_t n = std::min(chunk, run.length - first);
      total = f(total, fold_array(f, dense(x.from(first), n, staged), n));
    }
  }
}

/// The innermost axis is kept: runs are rows, folded onto each other.
template <class T, class F>
void fold_across_runs(F f, Runs& run, DType dtype) {
  constexpr int64_t columns = 4 * kChunk * sizeof(float) / sizeof(T);
  alignas(64) T staged[columns], partial[columns];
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

/// What depends on the functor and the type.
struct Folder {
  DType total;
  void (*start)(std::byte* totals, int64_t n);
  void (*walk)(Runs& run, DType dtype);
};

Folder folder_for(const fn::Fold& fold, DType dtype) {
  Folder folder{};
  with_fold(fold, dtype, [&]<class T, class F>(F /*f*/) {
    folder.total = dtype_of<Total<T>>();
    folder.start = [](std::byte* totals, int64_t n) {
      std::fill_n(&element<Total<T>>(totals), n, F::template kIdentity<Total<T>>);
    };
    folder.walk = [](Runs& run, DType of) {
      run.steps[1] == 0 ? fold_along_runs<T>(F(), run, of) : fold_across_runs<T>(F(), run, of);
    };
  });
  return folder;
}

}  // namespace

void SimdBackend::reduce(const fn::Fold& fold, View out, View x) {
  const Folder folder = folder_for(fold, x.dtype);
  const int64_t results = out.size(), bytes = results * size_of(folder.total);
  // Threads that share a long reduced axis each keep their own totals, which are then folded too.
  const int threads = threads_for(std::min(x.size(), x.size() / (results + 1) * kGrain / 16));
  const Scratch<std::byte> totals(threads * bytes);
  Runs whole({x, {totals.data(), folder.total, out.shape, out.strides}});
  const int axis = threads > 1 ? whole.axis_to_cut(0) : -1;
  const int copies = axis >= 0 && whole.axis(axis).steps[1] == 0 ? threads : 1;
  folder.start(totals.data(), copies * results);

  if (copies == 1) {
    each_piece(whole, 1, 1, [&](Runs& run) { folder.walk(run, x.dtype); });
    return convert({out.data, out.dtype, size_of(out.dtype)},
                   {totals.data(), folder.total, size_of(folder.total)}, results);
  }
  each_part(copies, [&](int part) {
    const int64_t size = whole.axis(axis).size;
    Runs run =
        whole.piece(axis, part_start(size, part, copies), part_start(size, part + 1, copies));
    run.at[1] += part * bytes;
    if (run.size() > 0) folder.walk(run, x.dtype);
  });
  const int64_t all[] = {copies, results}, one[] = {1, results}, strides[] = {results, 1};
  SimdBackend::reduce(fold, {out.data, out.dtype, one, strides},
                      {totals.data(), folder.total, all, strides});
}

}  // namespace sampan
