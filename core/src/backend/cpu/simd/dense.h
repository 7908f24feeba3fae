// Loops over dense floats. The last few elements take the same path as the others, so a result
// never depends on an element's position.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>

#include "backend/cpu/simd/batch.h"

namespace sampan {

/// Calls `body` with each `Whole` among the elements from `i` to `n`, and then with the `Tail`.
template <class T, class Body>
[[gnu::always_inline]] inline void each_batch(size_t n, Body body, size_t i = 0) {
  for (; i + Batch<T>::size <= n; i += Batch<T>::size) body(Whole<T>{i});
  if (i < n) body(Tail<T>{i, n - i});
}

/// The same, a cache line to a turn. A loop that waits for memory then has more loads on their way.
template <class T, class Body>
[[gnu::always_inline]] inline void each_batch_by_lines(size_t n, Body body) {
  constexpr size_t width = Batch<T>::size, line = 64 / sizeof(T);
  size_t i = 0;
  for (; std::same_as<T, float> && width < line && i + line <= n; i += line) {
#pragma GCC unroll 4
    for (size_t k = 0; k < line; k += width) body(Whole<T>{i + k});
  }
  each_batch<T>(n, body, i);
}

/// out[i] = f(in[i]...)
template <class T, class F, class... In>
[[gnu::always_inline]] inline void fill_with(T* out, size_t n, F f, const In*... in) {
  each_batch<T>(n, [=](auto at) { at.store(out, f(at.load(in)...)); });
}

/// Folds the batches that `term(at)` gives, lane by lane.
template <class T, class Fold, class Term>
[[gnu::always_inline]] inline Batch<T> fold_lanes(size_t begin, size_t end, Fold fold,
                                                  Batch<T> identity, Term term) {
  constexpr size_t width = Batch<T>::size;
  // Independent chains hide the latency of each step.
  Batch<T> even = identity, odd = identity;
  size_t i = begin;
  for (; i + 2 * width <= end; i += 2 * width) {
    even = fold(even, term(Whole<T>{i}));
    odd = fold(odd, term(Whole<T>{i + width}));
  }
  if (i + width <= end) even = fold(even, term(Whole<T>{i})), i += width;
  if (const Tail<T> tail{i, end - i}; i < end) odd = fold(odd, tail.only(term(tail), identity));
  return fold(even, odd);
}

/// Elements that are folded in their own precision, before the result joins a float64 total.
template <class T>
inline constexpr size_t kStretch = 64 * Batch<T>::size;

/// The sum of the batches that `term(at)` gives.
template <class T, class Term>
[[gnu::always_inline]] inline double sum_of(size_t n, Term term) {
  double total = 0;
  for (size_t i = 0; i < n; i += kStretch<T>)
    total += reduce_add(fold_lanes<T>(i, std::min(n, i + kStretch<T>), std::plus(), T(0), term));
  return total;
}

}  // namespace sampan
