// Gaussian elimination, and the Cholesky factoring.
#pragma once

#include "backend/cpu/linalg/matrix.h"

namespace sampan::lapack {

template <class T>
void lu(Matrix<T> a, Matrix<int64_t> swaps) {
  const auto weight = [](T x) { return std::abs(std::real(x)) + std::abs(std::imag(x)); };
  for (int64_t k = 0; k < swaps.columns; ++k) {
    swaps[k] = k;
    for (int64_t i = k + 1; i < a.rows; ++i) {
      if (weight(a(i, k)) > weight(a(swaps[k], k))) swaps[k] = i;
    }
    swap_rows(a, k, swaps[k]);
    if (a(k, k) == T(0)) continue;
    for (int64_t i = k + 1; i < a.rows; ++i) {
      a(i, k) /= a(k, k);
      add_scaled(a.row(i).from(0, k + 1), -a(i, k), a.row(k).from(0, k + 1));
    }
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

/// Replaces `b` by the x for which `lower` x = `b`.
template <class T>
void substitute(Matrix<T> b, Matrix<T> lower) {
  for (int64_t i = 0; i < b.rows; ++i) {
    for (int64_t k = 0; k < i; ++k) add_scaled(b.row(i), -lower(i, k), b.row(k));
    for (int64_t j = 0; j < b.columns; ++j) b(i, j) /= lower(i, i);
  }
}

}  // namespace sampan::lapack
