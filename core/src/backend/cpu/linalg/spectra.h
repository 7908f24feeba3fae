// Singular values and Hermitian eigenvalues: reflections make the matrix a real band, and rotations
// make that diagonal. Vectors are the columns of their matrices, which may be empty.
#pragma once

#include "backend/cpu/linalg/band.h"
#include "backend/cpu/linalg/reflections.h"

namespace sampan::lapack {

/// The band on the diagonal of `a` and above it, with identities to gather its rotations.
struct OwnedBand {
  template <class T>
  OwnedBand(Matrix<T> a, Matrix<double> values, int64_t left_size, int64_t right_size)
      : beside(1, values.columns - 1),
        left(left_size, left_size),
        right(right_size, right_size),
        band{values, beside, left, right} {
    values.each([&](double& x, auto, int64_t i) { x = std::real(a(i, i)); });
    beside.each([&](double& x, auto, int64_t i) { x = std::real(a(i, i + 1)); });
    left.set_identity();
    right.set_identity();
  }

  Scratch<double> beside, left, right;
  Band band;
};

/// Writes the rows of `rotations` as the columns in the corner of `vectors`.
template <class T>
void place(Matrix<T> vectors, Matrix<double> rotations) {
  rotations.each([&](double x, int64_t i, int64_t j) { vectors(j, i) = x; });
}

/// a = u diag(values) v^T. Both `u` and `v` start as identities.
template <class T>
bool svd(Backend& backend, Matrix<T> a, Matrix<double> values, Matrix<T> u, Matrix<T> v,
         double roundoff) {
  const bool wide = a.rows < a.columns;
  const Matrix<T> tall = wide ? a.transposed() : a, tall_u = wide ? v : u, tall_v = wide ? u : v;
  const int64_t k = tall.columns, kept = u.rows == 0 ? 0 : k;
  if (tall.rows > k && tall.rows >= k * 11 / 6) {  // Its triangular factor is less work.
    const std::vector<T> taus = triangulate(backend, tall);
    const Scratch<T> r(k, k);
    r.each([&](T& x, int64_t i, int64_t j) { x = i <= j ? tall(i, j) : T(0); });
    const bool converged = svd<T>(backend, wide ? r.transposed() : Matrix<T>(r), values,
                                  u.block(0, 0, kept, kept), v.block(0, 0, kept, kept), roundoff);
    reflect_back(backend, tall_u, tall, taus);
    return converged;
  }
  std::vector<T> left_taus, right_taus;
  for (int64_t i = 0; i < k; ++i) {
    left_taus.push_back(annihilate(tall.from(i, i)));
    if (i + 1 < k) right_taus.push_back(annihilate(tall.from(i, i + 1).transposed()));
  }
  const OwnedBand owned(tall, values, kept, kept);
  const bool converged = diagonalise_bidiagonal(owned.band, wide, roundoff);
  place<T>(u, owned.left);
  place<T>(v, owned.right);
  reflect_back(backend, tall_u, tall, left_taus);
  reflect_back(backend, tall_v.from(1, 0), tall.from(0, 1).transposed(), right_taus);
  return converged;
}

/// a = vectors diag(values) vectors^H, for an `a` whose halves agree. As in LAPACK, the reflections
/// start from the last column if `upper` is set.
template <class T>
bool eigh(Backend& backend, Matrix<T> a, Matrix<double> values, Matrix<T> vectors, bool upper,
          double roundoff) {
  const Matrix<T> work = upper ? a.mirrored().upside_down() : a;
  std::vector<T> taus;
  for (int64_t i = 0; i + 1 < a.rows; ++i) {
    taus.push_back(annihilate(work.from(i + 1, i)));
    // What is left needs the same from the right, which is from the left of its transpose.
    const Matrix<T> v = work.from(i + 1, i).column(0);
    const Scratch<T> mirror(1, v.columns);
    mirror.each([&](T& x, auto, int64_t j) { x = conjugate(v[j]); });
    reflect<T>(work.from(i + 1, i + 1).transposed(), mirror, taus.back());
  }
  const OwnedBand owned(upper ? a : a.transposed(), values, vectors.rows, 0);
  const bool converged = diagonalise_tridiagonal(owned.band, roundoff);
  place<T>(vectors, owned.left);
  reflect_back(backend, (upper ? vectors.upside_down() : vectors).from(1, 0), work.from(1, 0),
               taus);
  return converged;
}

/// The eigenvalues of any real matrix, and its vectors as rows.
bool eig(Matrix<double> a, Matrix<Complex> values, Matrix<Complex> vectors, double roundoff);

}  // namespace sampan::lapack
