// Reductions over any axes, in the order of memory. Short stretches are folded in SIMD registers
// and then into float64 totals, so the rounding error does not grow with the length of a sum.
#include <algorithm>
#include <numeric>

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

/// Products are computed in float64, whose two lanes in WebAssembly pay only for sums.
template <class F, class T>
concept FoldsBatches =
    Vectorised<F, T, T> && (!XSIMD_WITH_WASM || std::same_as<F, fn::Add> ||
                            (std::same_as<T, float> && !std::same_as<F, fn::Multiply>));

template <class T, class F>
Total<T> fold_array(F f, const T* x, size_t n) {
  Total<T> total = F::template kIdentity<Total<T>>;
  size_t i = 0;
  if constexpr (FoldsBatches<F, T>) {
    if constexpr (std::same_as<F, fn::Maximum> || std::same_as<F, fn::Minimum>) {
      // Each step waits for the last, so it takes in both halves. They may share an element.
      const auto pair = [=](auto at) { return f(at.load(x), at.load(x + n / 2)); };
      return xsimd::reduce(f, fold_lanes<T>(0, n - n / 2, f, F::template kIdentity<T>, pair));
    }
    for (; n >= kFewest && i < n; i += kStretch<T>) {
      const Batch<T> lanes =
          fold_lanes<T>(i, std::min(n, i + kStretch<T>), f, F::template kIdentity<T>,
                        [=](auto at) { return at.load(x); });
      total = f(total,
                Total<T>(std::same_as<F, fn::Add> ? reduce_add(lanes) : xsimd::reduce(f, lanes)));
    }
  }
  for (; i < n; ++i) total = f(total, Total<T>(x[i]));
  return total;
}

template <class T, class F>
void fold_into(F f, T* partial, const T* x, size_t n) {
  if constexpr (FoldsBatches<F, T>) {
    // A load of part of a batch would have to wait for the last row's store.
    if (n >= Batch<T>::size) return fill_with(partial, n, f, partial, x);
  }
  for (size_t i = 0; i < n; ++i) partial[i] = f(partial[i], x[i]);
}

/// Folds dense integers of the type `S` with no staging, and tells whether `x` has those.
template <class S, class F>
bool fold_narrow(F f, int64_t& total, Strip x, size_t n) {
  if (!x.is_dense(dtype_of<S>())) return false;
  // Bools are read as bytes, of which loops are vectorised.
  const auto* items = &element<std::conditional_t<std::same_as<S, bool>, uint8_t, S>>(x.data);
  int64_t found = total;
  for (size_t i = 0; i < n; ++i) found = f(found, int64_t{items[i]});
  total = found;
  return true;
}

/// The innermost axis is reduced: each run goes into one total.
template <class T, class F>
void fold_along_runs(F f, Runs& run, DType dtype) {
  T staged[kChunk];
  for (; run; run.next()) {
    const Strip x{run.at[0], dtype, run.steps[0]};
    auto& total = element<Total<T>>(run.at[1]);
    if constexpr (kHasRareLoops && std::same_as<T, int64_t>) {
      if (fold_narrow<bool>(f, total, x, run.length) ||
          fold_narrow<int32_t>(f, total, x, run.length))
        continue;
    }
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
    // Only a scan folds with that.
    if constexpr (!std::same_as<F, fn::LogAddExp>) {
      folder.total = dtype_of<Total<T>>();
      folder.start = [](std::byte* totals, int64_t n) {
        std::fill_n(&element<Total<T>>(totals), n, F::template kIdentity<Total<T>>);
      };
      folder.walk = [](Runs& run, DType of) {
        run.steps[1] == 0 ? fold_along_runs<T>(F(), run, of) : fold_across_runs<T>(F(), run, of);
      };
    }
  });
  return folder;
}

/// The extreme along one short axis is quicker as a map for each of its positions.
bool fold_by_maps(Backend& backend, const fn::Fold& fold, View out, View x) {
  const bool is_max = std::holds_alternative<fn::Maximum>(fold);
  const size_t axis = std::ranges::mismatch(out.shape, x.shape).in1 - out.shape.begin();
  if ((!is_max && !std::holds_alternative<fn::Minimum>(fold)) || out.size() < kChunk ||
      out.dtype != x.dtype || axis == x.shape.size() || x.shape[axis] == 0 || x.shape[axis] > 8 ||
      x.size() != out.size() * x.shape[axis])
    return false;
  const auto slice = [&](int64_t i) {
    return View{x.data + i * x.strides[axis] * size_of(x.dtype), x.dtype, out.shape, x.strides};
  };
  for (int64_t i = 1; i < x.shape[axis]; ++i)
    backend.map(is_max ? fn::Binary(fn::Maximum()) : fn::Minimum(), out, i == 1 ? slice(0) : out,
                slice(i));
  return true;
}

}  // namespace

void SimdBackend::reduce(const fn::Fold& fold, View out, View x) {
  if (kHasRareLoops && fold_by_maps(*this, fold, out, x)) return;
  const Folder folder = folder_for(fold, folded_dtype(out.dtype, x.dtype));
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

bool SimdBackend::dot(View out, View x, View y) {
  const int64_t rows = out.size(), length = x.size() / rows;
  const int parts = rows < 4 ? threads_for(length) : 1;
  const auto run = [&]<class T>(T* sums, T* a, T* b) {
    const Scratch<double> totals(rows * parts);
    each_range(rows * parts, x.size(), [&](int64_t i, int64_t end) {
      for (; i < end; ++i) {
        const int64_t first = part_start(length, i % parts, parts), at = i / parts * length + first;
        totals.data()[i] = sum_of<T>(
            part_start(length, i % parts + 1, parts) - first,
            [a = a + at, b = b + at](auto lanes) { return lanes.load(a) * lanes.load(b); });
      }
    });
    for (int64_t i = 0; i < rows; ++i)
      sums[i] = std::accumulate(totals.data() + i * parts, totals.data() + (i + 1) * parts, 0.0);
  };
  return run_fused(run, out, x, y);
}

}  // namespace sampan
