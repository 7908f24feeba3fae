// The QR iterations that diagonalise a band matrix. The signs of the vectors that come out are
// arbitrary, but programs print them. So these make the choices that LAPACK's bdsqr and steqr make.
#pragma once

#include "backend/cpu/linalg/matrix.h"

namespace sampan::lapack {

/// A real matrix with a diagonal `d` and one more, `e`, beside it. The rotations of its rows and of
/// its columns are also applied to the rows of `left` and `right`, which may be empty.
struct Band {
  Matrix<double> d, e, left, right;

  int64_t last() const { return d.columns - 1; }
  Band part(int64_t first, int64_t end) const {
    const int64_t size = end - first;
    return {d.block(0, first, 1, size), e.block(0, first, 1, size - 1),
            left.block(first, 0, size, left.columns), right.block(first, 0, size, right.columns)};
  }
  Band reversed() const {
    return {d.mirrored(), e.mirrored(), left.upside_down(), right.upside_down()};
  }
  Band transposed() const { return {d, e, right, left}; }

  /// Puts the diagonal in order, and the vectors with it.
  void sort(bool falling) const {
    for (int64_t i = 0; i < last(); ++i) {
      int64_t best = i;
      for (int64_t k = i + 1; k <= last(); ++k) {
        if (falling ? d[k] > d[best] : d[k] < d[best]) best = k;
      }
      std::swap(d[i], d[best]);
      swap_rows(left, i, best);
      swap_rows(right, i, best);
    }
  }
};

struct Rotation {
  double c = 1, s = 0;

  /// The one that takes (f, g) to (r, 0), with a cosine that is not negative. Gives r.
  double aim(double f, double g) {
    const double squares = f * f + g * g;
    const double length =
        1e-290 < squares && squares < 1e290 ? std::sqrt(squares) : std::hypot(f, g);
    const double r = f == 0 ? std::abs(g) : std::copysign(length, f);
    *this = g == 0 ? Rotation() : Rotation{f / r, g / r};
    return r;
  }
  /// Turns the rows `i` and `i + 1`.
  void turn(Matrix<double> a, int64_t i) const {
    if (a.columns == 0) return;
    double *x = &a(i, 0), *y = &a(i + 1, 0);
    const auto turn_at = [x, y, c = c, s = s](int64_t j) {
      const double first = x[j], second = y[j];
      x[j] = c * first + s * second;
      y[j] = c * second - s * first;
    };
    if (a.column_step == 1) {  // Written apart, so that it is vectorised.
      for (int64_t j = 0; j < a.columns; ++j) turn_at(j);
    } else {
      for (int64_t j = 0; j < a.columns; ++j) turn_at(j * a.column_step);
    }
  }
};

/// Two or three sweeps for each value are usual.
inline constexpr int64_t kSweepsPerValue = 60;

// These take elements of moderate size, and give false if they do not converge. They stop at the
// `roundoff` of the user's dtype, because each further sweep could flip a sign.

/// Leaves the singular values of a bidiagonal matrix in `d`, falling.
bool diagonalise_bidiagonal(const Band& band, bool lower, double roundoff);
/// Leaves the eigenvalues of a symmetric matrix in `d`, rising. It turns only `left`.
bool diagonalise_tridiagonal(const Band& band, double roundoff);

}  // namespace sampan::lapack
