// The implicit QL iteration with Wilkinson's shift, on a symmetric tridiagonal matrix.
#include "backend/cpu/linalg/band.h"

namespace sampan::lapack {
namespace {

/// Where the block that starts at `first` ends: at the first element beside the diagonal that is
/// too small to matter.
int64_t end_of_block(const Band& b, int64_t first, double roundoff) {
  constexpr double kNegligible = 1e-300;
  for (int64_t i = first; i < b.last(); ++i) {
    if (b.e[i] * b.e[i] <= roundoff * roundoff * std::abs(b.d[i] * b.d[i + 1]) + kNegligible) {
      b.e[i] = 0;
      return i + 1;
    }
  }
  return b.last() + 1;
}

/// Finishes a 2 by 2 block, whose value of larger magnitude comes first.
void finish_symmetric_pair(const Band& b) {
  const double sum = b.d[0] + b.d[1], gap = b.d[0] - b.d[1], twice = 2 * b.e[0];
  const double spread = std::hypot(gap, twice), lead = gap >= 0 ? gap + spread : gap - spread;
  const double length = std::copysign(std::hypot(lead, twice), gap != 0 ? lead : -twice);
  const Rotation towards{-twice / length, lead / length};
  ((sum < 0) == (gap < 0) ? Rotation{-towards.s, towards.c} : towards).turn(b.left, 0);
  const double larger = (sum < 0 ? sum - spread : sum + spread) / 2;
  b.d[1] = b.d[0] / larger * b.d[1] - b.e[0] / larger * b.e[0];
  b.d[0] = larger;
  b.e[0] = 0;
}

/// Makes a bulge at the bottom, and chases it off the top.
void symmetric_sweep(const Band& b) {
  const Matrix<double>&d = b.d, &e = b.e;
  const double slope = (d[1] - d[0]) / (2 * e[0]);
  double g = d[b.last()] - d[0] + e[0] / (slope + std::copysign(std::hypot(slope, 1.0), slope));
  double moved = 0;
  Rotation r{1, 1};
  for (int64_t i = b.last() - 1; i >= 0; --i) {
    const double beside = r.c * e[i], length = r.aim(g, r.s * e[i]);
    if (i + 1 < b.last()) e[i + 1] = length;
    const double below = d[i + 1] - moved, t = (d[i] - below) * r.s + 2 * r.c * beside;
    moved = r.s * t;
    d[i + 1] = below + moved;
    g = r.c * t - beside;
    Rotation{r.c, -r.s}.turn(b.left, i);
  }
  d[0] -= moved;
  e[0] = g;
}

}  // namespace

bool diagonalise_tridiagonal(const Band& band, double roundoff) {
  int64_t sweeps = kSweepsPerValue * band.d.columns;
  for (int64_t start = 0, stop = 0; start <= band.last(); start = stop) {
    stop = end_of_block(band, start, roundoff);
    // Values settle at the smaller end.
    const bool reverse = std::abs(band.d[stop - 1]) < std::abs(band.d[start]);
    const Band stretch = reverse ? band.part(start, stop).reversed() : band.part(start, stop);
    for (int64_t first = 0; first < stretch.last();) {
      const Band block = stretch.part(first, end_of_block(stretch, first, roundoff));
      if (block.last() == 0) {
        ++first;
      } else if (block.last() == 1) {
        finish_symmetric_pair(reverse ? block.reversed() : block);
      } else {
        if (--sweeps < 0) return false;
        symmetric_sweep(block);
      }
    }
  }
  band.sort(false);
  return true;
}

}  // namespace sampan::lapack
