// Householder reflections, I - tau v v^H. Each is kept as LAPACK keeps it: v starts with a 1 that
// is not stored, and the rest of it takes the place of the zeros that it makes in a column.
#pragma once

#include "backend/cpu/linalg/products.h"

namespace sampan::lapack {

/// Applies, from the left, the reflection that is kept in the row `v`.
template <class T>
void reflect(Matrix<T> a, Matrix<T> v, T tau) {
  if (tau == T(0) || a.rows == 0) return;
  const Scratch<T> room(1, a.rows + a.columns);
  const Matrix<T> whole = room.block(0, 0, 1, a.rows), shadow = room.from(0, a.rows);
  // The loops below go forwards through memory.
  const Matrix<T> in_order = a.row_step < 0 ? whole.mirrored() : whole;
  for (int64_t i = 0; i < a.rows; ++i) in_order[i] = i == 0 ? T(1) : v[i];
  if (a.row_step < 0) a = a.upside_down();
  if (a.column_step < 0) a = a.mirrored();
  if (a.column_step == 1) {
    for (int64_t i = 0; i < a.rows; ++i) add_scaled<T>(shadow, conjugate(whole[i]), a.row(i));
    for (int64_t i = 0; i < a.rows; ++i) add_scaled<T>(a.row(i), -tau * whole[i], shadow);
  } else {
    for (int64_t j = 0; j < a.columns; ++j)
      add_scaled<T>(a.column(j), -tau * inner_product(whole, a.column(j)), whole);
  }
}

/// Applies the reflections that are kept in the columns of `kept`, from the last one back, or else
/// their adjoints from the first one on. A block of real ones is applied by matrix products.
template <class T>
void reflect_by_all(Backend& backend, Matrix<T> a, Matrix<T> kept, const T* taus, bool backwards) {
  const int64_t n = kept.columns;
  const auto turn = [=](int64_t step) { return backwards ? n - 1 - step : step; };
  if constexpr (std::same_as<T, double>) {
    if (n >= 8 && a.columns >= 16) {
      const Scratch<T> v(n, a.rows), overlaps(n, n), shares(n, a.columns);
      v.each([&](T& x, int64_t k, int64_t i) { x = i > k ? kept(i, k) : i == k; });
      set_product<T>(backend, overlaps, v, v.transposed());
      set_product<T>(backend, shares, v, a);
      for (int64_t step = 0; step < n; ++step) {
        const int64_t k = turn(step);
        for (int64_t earlier = 0; earlier < step; ++earlier)
          add_scaled(shares.row(k), -overlaps(k, turn(earlier)), shares.row(turn(earlier)));
        shares.row(k).each([&](T& x, auto...) { x = taus[k] == 0 ? 0 : x * taus[k]; });
      }
      return subtract_product<T>(backend, a, v.transposed(), shares);
    }
  }
  for (int64_t step = 0; step < n; ++step) {
    const int64_t k = turn(step);
    reflect(a.from(k, 0), kept.from(k, k).column(0), backwards ? taus[k] : conjugate(taus[k]));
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
std::vector<T> triangulate(Backend& backend, Matrix<T> a) {
  std::vector<T> taus(std::min(a.rows, a.columns));
  for (int64_t first = 0; first < std::ssize(taus); first += kBlock<T>) {
    const int64_t n = std::min(kBlock<T>, std::ssize(taus) - first);
    const Matrix<T> panel = a.block(first, first, a.rows - first, n);
    // The panel is worked on in a copy whose columns are dense.
    const Scratch<T> turned(n, panel.rows);
    turned.each([&](T& x, int64_t j, int64_t i) { x = panel(i, j); });
    for (int64_t k = 0; k < n; ++k) taus[first + k] = annihilate(turned.transposed().from(k, k));
    turned.each([&](T x, int64_t j, int64_t i) { panel(i, j) = x; });
    reflect_by_all(backend, a.from(first, first + n), turned.transposed(), &taus[first], false);
  }
  return taus;
}

/// Multiplies `x` from the left by the product of the reflections kept in the columns of `kept`.
template <class T>
void reflect_back(Backend& backend, Matrix<T> x, Matrix<T> kept, const std::vector<T>& taus) {
  for (int64_t end = std::ssize(taus); end > 0; end -= kBlock<T>) {
    const int64_t first = std::max<int64_t>(end - kBlock<T>, 0);
    reflect_by_all(backend, x.from(first, 0),
                   kept.block(first, first, kept.rows - first, end - first), &taus[first], true);
  }
}

}  // namespace sampan::lapack
