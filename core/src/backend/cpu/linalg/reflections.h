// Householder reflections, I - tau v v^H. Each is kept as LAPACK keeps it: v starts with a 1 that
// is not stored, and the rest of it takes the place of the zeros that it makes in a column.
#pragma once

#include "backend/cpu/linalg/matrix.h"

namespace sampan::lapack {

/// Applies, from the left, the reflection that is kept in the row `v`.
template <class T>
void reflect(Matrix<T> a, Matrix<T> v, T tau) {
  if (tau == T(0) || a.rows == 0) return;
  const Scratch<T> whole(1, a.rows), shadow(1, a.columns);
  for (int64_t i = 0; i < a.rows; ++i) whole[i] = i == 0 ? T(1) : v[i];
  // The same sums either way round, with the inner loop along memory.
  if (std::abs(a.column_step) == 1) {
    for (int64_t i = 0; i < a.rows; ++i) add_scaled<T>(shadow, conjugate(whole[i]), a.row(i));
    for (int64_t i = 0; i < a.rows; ++i) add_scaled<T>(a.row(i), -tau * whole[i], shadow);
  } else {
    for (int64_t j = 0; j < a.columns; ++j) {
      T sum = 0;
      for (int64_t i = 0; i < a.rows; ++i) sum += conjugate(whole[i]) * a(i, j);
      add_scaled<T>(a.column(j), -tau * sum, whole);
    }
  }
}

/// Reflects `a` so that its first column is a real number above zeros. Gives tau.
template <class T>
T annihilate(Matrix<T> a) {
  const Matrix<T> v = a.column(0);
  const T head = v[0];
  if (v.from(0, 1).magnitude() == 0 && std::imag(head) == 0) return 0;
  const double scale = v.magnitude();
  double squares = 0;
  v.each([&](T x, auto...) { squares += std::norm(x / scale); });
  const double beta = -std::copysign(scale * std::sqrt(squares), std::real(head));
  v.each([&](T& x, auto...) { x /= head - beta; });
  v[0] = beta;
  const T tau = (beta - head) / beta;
  reflect(a.from(0, 1), v, conjugate(tau));
  return tau;
}

/// Makes `a` upper triangular, and gives the tau of each column.
template <class T>
std::vector<T> triangulate(Matrix<T> a) {
  std::vector<T> taus;
  for (int64_t k = 0; k < std::min(a.rows, a.columns); ++k) {
    taus.push_back(annihilate(a.from(k, k)));
  }
  return taus;
}

/// Multiplies `x` from the left by the product of the reflections kept in the columns of `kept`.
template <class T>
void reflect_back(Matrix<T> x, Matrix<T> kept, const std::vector<T>& taus) {
  for (int64_t k = std::ssize(taus) - 1; k >= 0; --k) {
    reflect(x.from(k, 0), kept.from(k, k).column(0), taus[k]);
  }
}

}  // namespace sampan::lapack
