// Demmel and Kahan's iteration for singular values, on an upper bidiagonal matrix.
#include "backend/cpu/linalg/band.h"

namespace sampan::lapack {
namespace {

/// Finishes a 2 by 2 block, whose larger value comes first.
void finish_pair(const Band& b) {
  const bool flip = std::abs(b.d[1]) > std::abs(b.d[0]);
  const double scale = std::max(b.d.magnitude(), std::abs(b.e[0]));
  const double f = b.d[flip ? 1 : 0] / scale, g = b.e[0] / scale, h = b.d[flip ? 0 : 1] / scale;
  const double angle = std::atan2(2 * f * g, (f - h) * (f + h) - g * g) / 2;
  const Rotation right{std::cos(angle), std::sin(angle)};
  Rotation left;
  const double larger = left.aim(f * right.c + g * right.s, h * right.s);
  (flip ? Rotation{right.s, right.c} : left).turn(b.left, 0);
  (flip ? Rotation{left.s, left.c} : right).turn(b.right, 0);
  b.d[0] = larger * scale;
  b.d[1] = f * h / larger * scale;
  b.e[0] = 0;
}

/// A sweep that subtracts nothing, and so keeps tiny values accurate.
void sweep_unshifted(const Band& b) {
  Rotation left, right;
  for (int64_t i = 0; i < b.last(); ++i) {
    const double r = right.aim(b.d[i] * right.c, b.e[i]);
    if (i > 0) b.e[i - 1] = left.s * r;
    b.d[i] = left.aim(left.c * r, b.d[i + 1] * right.s);
    left.turn(b.left, i);
    right.turn(b.right, i);
  }
  const double h = b.d[b.last()] * right.c;
  b.d[b.last()] = h * left.c;
  b.e[b.last() - 1] = h * left.s;
}

/// Makes a bulge at the top, and chases it off the bottom.
void sweep(const Band& b, double shift) {
  const Matrix<double>&d = b.d, &e = b.e;
  double f = (std::abs(d[0]) - shift) * (std::copysign(1.0, d[0]) + shift / d[0]), bulge = e[0];
  for (int64_t i = 0; i < b.last(); ++i) {
    Rotation left, right;
    const double r = right.aim(f, bulge);
    if (i > 0) e[i - 1] = r;
    const double beside = right.c * e[i] - right.s * d[i], next = right.c * d[i + 1];
    d[i] = left.aim(right.c * d[i] + right.s * e[i], right.s * d[i + 1]);
    f = left.c * beside + left.s * next;
    d[i + 1] = left.c * next - left.s * beside;
    if (i + 1 < b.last()) {
      bulge = left.s * e[i + 1];
      e[i + 1] *= left.c;
    }
    left.turn(b.left, i);
    right.turn(b.right, i);
  }
  e[b.last() - 1] = f;
}

/// Splits the block if it can, and otherwise sweeps it once.
void improve(const Band& b, double size, double roundoff) {
  const double tolerance = std::max(10.0, std::pow(roundoff, -0.125)) * roundoff;
  const int64_t last = b.last();
  const double f = std::abs(b.d[last - 1]), g = std::abs(b.e[last - 1]), h = std::abs(b.d[last]);
  if (g <= tolerance * h) {
    b.e[last - 1] = 0;
    return;
  }
  double bound = std::abs(b.d[0]), least = bound;  // Estimates of the smallest singular value.
  for (int64_t i = 0; i < last; ++i) {
    if (std::abs(b.e[i]) <= tolerance * bound) {
      b.e[i] = 0;
      return;
    }
    bound = std::abs(b.d[i + 1]) * (bound / (bound + std::abs(b.e[i])));
    least = std::min(least, bound);
  }
  const double shift = 2 * f / (std::hypot(f + h, g) + std::hypot(f - h, g)) * h;
  const double most = std::max(b.d.magnitude(), b.e.magnitude());
  if (size * tolerance * least <= roundoff * most ||
      shift < std::sqrt(roundoff) * std::abs(b.d[0])) {
    sweep_unshifted(b);
  } else {
    sweep(b, shift);
  }
}

void make_upper(const Band& b) {
  for (int64_t i = 0; i < b.last(); ++i) {
    Rotation left;
    b.d[i] = left.aim(b.d[i], b.e[i]);
    b.e[i] = left.s * b.d[i + 1];
    b.d[i + 1] *= left.c;
    left.turn(b.left, i);
  }
}

}  // namespace

bool diagonalise_bidiagonal(const Band& band, bool lower, double roundoff) {
  constexpr double kNegligible = 1e-290;
  if (lower) make_upper(band);
  int64_t sweeps = kSweepsPerValue * band.d.columns, first_before = band.d.columns;
  bool downwards = true;
  for (int64_t last = band.last(); last > 0;) {
    int64_t first = last;
    while (first > 0 && std::abs(band.e[first - 1]) > kNegligible) --first;
    const Band block = band.part(first, last + 1);
    if (block.last() == 1) finish_pair(block);
    if (block.last() <= 1) {
      last = first - 1;
      continue;
    }
    // Bulges run from the larger end, as it was when work on this stretch began.
    if (last < first_before) downwards = std::abs(band.d[first]) >= std::abs(band.d[last]);
    first_before = first;
    if (--sweeps < 0) return false;
    improve(downwards ? block : block.reversed().transposed(), static_cast<double>(band.d.columns),
            roundoff);
  }
  for (int64_t i = 0; i <= band.last(); ++i) {
    const Matrix<double> vector = (band.last() == 0 ? band.left : band.right).row(i);
    if (band.d[i] < 0) vector.each([](double& x, auto...) { x = -x; });
    band.d[i] = std::abs(band.d[i]);
  }
  band.sort(true);
  return true;
}

}  // namespace sampan::lapack
