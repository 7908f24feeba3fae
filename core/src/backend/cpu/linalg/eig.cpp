// The eigenvalues of any real matrix, by Francis's double-shift iteration. Their order and the
// signs of their vectors are arbitrary, but programs print them. So this makes the choices that
// LAPACK's gebal, lahqr, lanv2 and trevc make.
#include <utility>

#include "backend/cpu/linalg/spectra.h"

namespace sampan::lapack {
namespace {

constexpr double kUlp = 0x1p-52, kNegligible = 1e-290;

/// A matrix under similarity transforms. The original is z h z^-1, for the z whose columns are the
/// rows of `basis`. Outside the rows and columns from `first` to `end`, `h` is triangular.
struct Similar {
  Matrix<double> h, basis;
  /// An element this much smaller than its neighbours counts as zero.
  double tolerance;
  int64_t first = 0, end = h.rows;

  /// Moves aside each row or column whose eigenvalue is on show, because it is otherwise zero.
  void isolate() {
    const auto is_alone = [&](Matrix<double> a, int64_t i) {
      return a.block(i, first, 1, i - first).magnitude() == 0 &&
             a.block(i, i + 1, 1, end - i - 1).magnitude() == 0;
    };
    const auto exchange = [&](int64_t i, int64_t k) {
      for (const Matrix<double>& a : {h, h.transposed(), basis}) swap_rows(a, i, k);
    };
    for (int64_t i = end - 1; i >= first; --i) {
      if (!is_alone(h, i)) continue;
      exchange(i, --end);
      i = end;
    }
    for (int64_t j = first; j < end; ++j) {
      if (!is_alone(h.transposed(), j)) continue;
      exchange(j, first++);
      j = first - 1;
    }
  }

  /// Scales by powers of two until each row is about as long as its column.
  void balance() const {
    const auto length = [&](Matrix<double> a, int64_t i) {
      double total = 0;
      a.block(i, first, 1, end - first).each([&](double x, auto...) { total += x * x; });
      return std::sqrt(total);
    };
    for (bool changed = true; std::exchange(changed, false);) {
      for (int64_t i = first; i < end; ++i) {
        const double column = length(h.transposed(), i), row = length(h, i);
        if (column == 0 || row == 0) continue;
        double f = 1;
        while (column * f < row / f / 2) f *= 2;
        while (column * f / 2 >= row / f) f /= 2;
        if (column * f + row / f >= 0.95 * (column + row)) continue;
        changed = true;
        h.row(i).each([&](double& x, auto...) { x /= f; });
        h.column(i).each([&](double& x, auto...) { x *= f; });
        basis.row(i).each([&](double& x, auto...) { x *= f; });
      }
    }
  }

  /// Applies to both sides, from position `k`, the reflection that leaves only the first element of
  /// `v`, and leaves `v` so. The rows from `stop` are zero where it would reach them.
  void reflect_both(Matrix<double> v, int64_t k, int64_t stop) const {
    const double tau = annihilate(v.transposed());
    reflect(h.block(k, k, v.columns, h.columns - k), v, tau);
    reflect(h.block(0, k, stop, v.columns).transposed(), v, tau);
    reflect(basis.block(k, 0, v.columns, basis.columns), v, tau);
    v.from(0, 1).each([](double& x, auto...) { x = 0; });
  }

  /// The first row of the block that ends at `last`, by Ahues and Tisseur's test.
  int64_t split(int64_t last) const {
    for (int64_t k = last; k > first; --k) {
      const double below = std::abs(h(k, k - 1)), here = std::abs(h(k, k));
      const double gap = std::abs(h(k - 1, k - 1) - h(k, k));
      double nearby = std::abs(h(k - 1, k - 1)) + here;
      if (nearby == 0 && k - 2 >= first) nearby += std::abs(h(k - 1, k - 2));
      if (nearby == 0 && k + 1 < end) nearby += std::abs(h(k + 1, k));
      if (below <= kNegligible ||
          (below <= tolerance * nearby &&
           below * std::abs(h(k - 1, k)) <= tolerance * here * gap + kNegligible)) {
        h(k, k - 1) = 0;
        return k;
      }
    }
    return first;
  }

  /// One step on the block from `top` to `last`. Every tenth try has odd shifts, to break cycles.
  void sweep(int64_t top, int64_t last, int64_t tries) const {
    double a = h(last - 1, last - 1), d = h(last, last), bc = h(last - 1, last) * h(last, last - 1);
    if (tries % 10 == 0) {
      const int64_t k = tries % 20 == 0 ? last - 2 : top;
      const double s = std::abs(h(k + 1, k)) + std::abs(h(k + 2, k + 1));
      a = d = 0.75 * s + (tries % 20 == 0 ? d : h(top, top));
      bc = -0.4375 * s * s;
    }
    // The corner's eigenvalues if they are complex, and otherwise the nearer one twice.
    const double half = (a - d) / 2, spread = half * half + bc;
    const double shift = (a + d) / 2 + (spread > 0 ? std::sqrt(spread) * (half >= 0 ? -1 : 1) : 0);

    // It starts from the lowest row where that does no harm to the column before.
    const Scratch<double> v(1, 3);
    int64_t start = last - 2;
    for (;; --start) {
      const Matrix<double> at = h.from(start, start);
      const double lead = at(0, 0) - shift;
      v[0] = at(1, 0) * at(0, 1) + lead * lead + std::max(-spread, 0.0);
      v[1] = at(1, 0) * (lead + at(1, 1) - shift);
      v[2] = at(1, 0) * at(2, 1);
      if (start == top) break;
      const double nearby =
          std::abs(h(start - 1, start - 1)) + std::abs(at(0, 0)) + std::abs(at(1, 1));
      if (std::abs(h(start, start - 1)) * (std::abs(v[1]) + std::abs(v[2])) <=
          tolerance * std::abs(v[0]) * nearby) {
        if (v[1] != 0 || v[2] != 0) h(start, start - 1) *= -1;
        break;
      }
    }
    for (int64_t k = start; k < last; ++k) {
      const int64_t size = std::min<int64_t>(3, last - k + 1);
      reflect_both(k == start ? v.row(0) : h.block(k, k - 1, size, 1).transposed(), k,
                   std::min(k + 3, last) + 1);
    }
  }

  /// Makes the 2 by 2 block at `k` triangular, or if its values are complex, equal on the diagonal.
  void settle(int64_t k) const {
    const Matrix<double> block = h.block(k, k, 2, 2);
    const double &a = block(0, 0), &b = block(0, 1), &d = block(1, 1);
    double& c = block(1, 0);
    const auto turn = [&](double x, double y) {
      const Rotation r{x / std::hypot(x, y), y / std::hypot(x, y)};
      for (const Matrix<double>& side : {h, h.transposed(), basis}) r.turn(side, k);
    };
    const double half = (a - d) / 2, spread = half * half + b * c;
    if (b == 0) {
      turn(0, 1);
    } else if (spread > 4 * kUlp * (half * half + std::abs(b * c))) {
      turn(half + std::copysign(std::sqrt(spread), half), c);
    } else {
      const double sum = b + c;
      if (a != d) turn(std::hypot(sum, a - d) + std::abs(sum), (d - a) * std::copysign(1.0, sum));
      block(0, 0) = block(1, 1) = (a + d) / 2;
      if (c == 0 || (b != 0 && (b < 0) != (c < 0))) return;
      turn(std::sqrt(std::abs(b)), std::sqrt(std::abs(c)));
    }
    c = 0;
  }

  /// Leaves only blocks of one or two rows on the diagonal, and nothing below them.
  bool triangulate() const {
    for (int64_t k = first + 1; k + 1 < end; ++k) {
      reflect_both(h.block(k, k - 1, end - k, 1).transposed(), k, end);
    }
    for (int64_t last = end - 1, tries = 0; last > first;) {
      const int64_t top = split(last);
      if (top + 1 == last) settle(top);
      if (top + 1 >= last) {
        last = top - 1;
        tries = 0;
      } else {
        if (++tries > 30 * std::max<int64_t>(10, h.rows)) return false;
        sweep(top, last, tries);
      }
    }
    return true;
  }
};

/// Fills `x` with the eigenvector of the nearly triangular `t` whose block starts at `k`.
void back_substitute(Matrix<double> t, int64_t k, Complex value, Matrix<Complex> x) {
  const int64_t end = k + (value.imag() == 0 ? 1 : 2);
  x.each([&](Complex& element, auto, int64_t j) { element = j == k ? 1 : 0; });
  if (end == k + 2 && std::abs(t(k, k + 1)) >= std::abs(t(k + 1, k))) {
    x[k + 1] = {0, value.imag() / t(k, k + 1)};
  } else if (end == k + 2) {
    x[k] = -value.imag() / t(k + 1, k);
    x[k + 1] = {0, 1};
  }
  // A repeated value would divide by zero.
  const double least = std::max(kUlp * std::abs(value), 1e-100);
  const auto safe = [&](Complex divisor) { return std::abs(divisor) < least ? least : divisor; };
  const auto rest = [&](int64_t i, int64_t from) {
    Complex sum = 0;
    for (int64_t j = from; j < end; ++j) sum -= t(i, j) * x[j];
    return sum;
  };
  for (int64_t i = k - 1; i >= 0; --i) {
    const Complex q = rest(i, i + 1), d = t(i, i) - value;
    if (i == 0 || t(i, i - 1) == 0) {
      x[i] = q / safe(d);
    } else {
      const Complex p = rest(i - 1, i + 1), a = t(i - 1, i - 1) - value;
      const Complex determinant = safe(a * d - t(i - 1, i) * t(i, i - 1));
      x[i] = (a * q - t(i, i - 1) * p) / determinant;
      x[i - 1] = (d * p - t(i - 1, i) * q) / determinant;
      --i;
    }
    if (const double size = std::abs(x[i]); size > 1e20) {
      x.each([&](Complex& element, auto...) { element /= size; });
    }
  }
}

/// Gives `x` length 1. If it is complex, its largest element becomes real.
void normalise(Matrix<Complex> x) {
  const double size = x.magnitude();
  double squares = 0;
  x.each([&](Complex& element, auto...) { squares += std::norm(element /= size); });
  Complex& largest = *std::max_element(
      x.data, x.data + x.columns, [](Complex a, Complex b) { return std::norm(a) < std::norm(b); });
  Rotation r;
  r.aim(largest.real(), largest.imag());
  x.each([&](Complex& element, auto...) { element *= Complex(r.c, -r.s) / std::sqrt(squares); });
  largest.imag(0);
}

}  // namespace

bool eig(Matrix<double> a, Matrix<Complex> values, Matrix<Complex> vectors, double roundoff) {
  const double scale = scale_down(a);
  const Scratch<double> basis(vectors.rows, vectors.rows);
  basis.set_identity();
  Similar similar{a, basis, 2 * roundoff};
  similar.isolate();
  similar.balance();
  if (!similar.triangulate()) return false;

  const Scratch<Complex> x(1, a.rows);
  for (int64_t k = 0; k < a.rows; ++k) {
    if (k > 0 && a(k, k - 1) != 0) {
      values[k] = std::conj(values[k - 1]);
      vectors.row(k).each([&](Complex& y, auto, int64_t j) { y = std::conj(vectors(k - 1, j)); });
      continue;
    }
    const bool is_pair = k + 1 < a.rows && a(k + 1, k) != 0;
    const Complex value(
        a(k, k), is_pair ? std::sqrt(std::abs(a(k, k + 1))) * std::sqrt(std::abs(a(k + 1, k))) : 0);
    values[k] = value * scale;
    if (vectors.rows == 0) continue;
    back_substitute(a, k, value, x);
    vectors.row(k).each([](Complex& y, auto...) { y = 0; });
    basis.each([&](double z, int64_t i, int64_t j) { vectors(k, j) += x[i] * z; });
    normalise(vectors.row(k));
  }
  return true;
}

}  // namespace sampan::lapack
