// Gaussian elimination, and the Cholesky factoring.
#pragma once

#include "backend/cpu/linalg/products.h"

namespace sampan::lapack {

/// Replaces `b` by the x for which `lower` x = `b`. With `is_unit`, its diagonal counts as ones.
template <class T>
void substitute(Backend& backend, Matrix<T> b, Matrix<T> lower, bool is_unit = false) {
  for (int64_t first = 0; first < b.rows; first += kBlock<T>) {
    const int64_t n = std::min(kBlock<T>, b.rows - first);
    subtract_product(backend, b.block(first, 0, n, b.columns), lower.block(first, 0, n, first),
                     b.block(0, 0, first, b.columns));
    for (int64_t i = first; i < first + n; ++i) {
      for (int64_t k = first; k < i; ++k) add_scaled(b.row(i), -lower(i, k), b.row(k));
      for (int64_t j = 0; j < b.columns && !is_unit; ++j) b(i, j) /= lower(i, i);
    }
  }
}

template <class T>
void lu(Backend& backend, Matrix<T> a, Matrix<int64_t> swaps) {
  const auto weight = [](T x) { return std::abs(std::real(x)) + std::abs(std::imag(x)); };
  for (int64_t first = 0; first < swaps.columns; first += kBlock<T>) {
    const int64_t n = std::min(kBlock<T>, swaps.columns - first), end = first + n;
    for (int64_t k = first; k < end; ++k) {
      swaps[k] = k;
      double largest = weight(a(k, k));
      for (int64_t i = k + 1; i < a.rows; ++i) {
        if (weight(a(i, k)) > largest) swaps[k] = i, largest = weight(a(i, k));
      }
      swap_rows(a, k, swaps[k]);
      if (a(k, k) == T(0)) continue;
      for (int64_t i = k + 1; i < a.rows; ++i) {
        a(i, k) /= a(k, k);
        add_scaled(a.block(i, k + 1, 1, end - k - 1), -a(i, k), a.block(k, k + 1, 1, end - k - 1));
      }
    }
    const Matrix<T> beside = a.block(first, end, n, a.columns - end);
    substitute(backend, beside, a.block(first, first, n, n), true);
    subtract_product(backend, a.from(end, end), a.block(end, first, a.rows - end, n), beside);
  }
}

template <class T>
void cholesky(Matrix<T> a) {
  const Scratch<T> column(1, a.rows);
  for (int64_t k = 0; k < a.rows; ++k) {
    if (std::real(a(k, k)) <= 0) return;
    const double root = std::sqrt(std::real(a(k, k)));
    a(k, k) = root;
    for (int64_t i = k + 1; i < a.rows; ++i) {
      a(i, k) /= root;
      column[i] = conjugate(a(i, k));
      add_scaled(a.block(i, k + 1, 1, i - k), -a(i, k), column.from(0, k + 1));
    }
  }
}

}  // namespace sampan::lapack
