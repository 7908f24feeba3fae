// Stockham's fast Fourier transform in float64, with one signal in each lane of a batch.
#include <numbers>
#include <utility>
#include <vector>

#include "backend/cpu/simd/backend.h"
#include "backend/cpu/simd/dense.h"
#include "backend/cpu/walk.h"

namespace sampan {
namespace {

constexpr size_t kSignals = Batch<double>::size;
/// A longer signal would leave the cache, and a larger prime takes too many steps.
constexpr size_t kLongestSignal = 1 << 14, kLargestPrime = 61;

struct Points {
  Batch<double> re, im;

  Points operator+(const Points& y) const { return {re + y.re, im + y.im}; }
  Points operator-(const Points& y) const { return {re - y.re, im - y.im}; }
  Points operator*(double y) const { return {re * y, im * y}; }
  Points operator*(const std::complex<double>& y) const {
    return {re * y.real() - im * y.imag(), re * y.imag() + im * y.real()};
  }
  /// This minus and plus i times `y`.
  Points minus_i(const Points& y) const { return {re + y.im, im - y.re}; }
  Points plus_i(const Points& y) const { return {re - y.im, im + y.re}; }
  Points conjugate() const { return {re, 0 - im}; }
};

size_t first_radix(size_t n) {
  size_t radix = n % 4 == 0 ? 4 : 2;
  while (n % radix != 0) ++radix;
  return radix;
}

/// The powers of the `n`th root of unity. Quarter turns are exact, so that simple inputs give whole
/// numbers.
std::vector<std::complex<double>> unit_roots(size_t n) {
  std::vector<std::complex<double>> roots(n);
  for (size_t k = 0; k < n; ++k) {
    if (const size_t quarter = n / 4; n % 4 == 0 && k >= quarter) {
      roots[k] = {roots[k - quarter].imag(), -roots[k - quarter].real()};
    } else {
      roots[k] = 2 * k == n ? -1 : std::polar(1.0, -2 * std::numbers::pi * k / n);
    }
  }
  return roots;
}

class Stockham {
 public:
  /// `roots` are those of `n`, or of a multiple.
  Stockham(size_t n, const std::vector<std::complex<double>>& roots) : n_(n), roots_(n) {
    for (size_t k = 0; k < n; ++k) roots_[k] = roots[k * (roots.size() / n)];
  }

  /// The forward transform of `x`, which ends up in `x` or in `y`.
  Points* run(Points* x, Points* y) const {
    for (size_t stride = 1, radix = 0; stride < n_; stride *= radix, std::swap(x, y)) {
      radix = first_radix(n_ / stride);
      const size_t apart = n_ / radix;
      for (size_t first = 0; first < apart; first += stride) {
        for (size_t i = 0; i < stride; ++i) {
          const Points* from = x + first + i;
          Points* to = y + first * radix + i;
          const auto put = [&](size_t k, const Points& z) {
            to[k * stride] = first == 0 || k == 0 ? z : z * roots_[first * k];
          };
          if (radix == 4) {
            const Points a = from[0], b = from[apart], c = from[2 * apart], d = from[3 * apart];
            put(0, (a + c) + (b + d));
            put(1, (a - c).minus_i(b - d));
            put(2, (a + c) - (b + d));
            put(3, (a - c).plus_i(b - d));
          } else if (radix == 2) {
            put(0, from[0] + from[apart]);
            put(1, from[0] - from[apart]);
          } else {
            odd_butterfly(from, apart, radix, put);
          }
        }
      }
    }
    return x;
  }

 private:
  void odd_butterfly(const Points* x, size_t apart, size_t radix, const auto& put) const {
    Points sums[kLargestPrime / 2 + 1], differences[kLargestPrime / 2 + 1], total = x[0];
    for (size_t r = 1; 2 * r < radix; ++r) {
      const Points a = x[r * apart], b = x[(radix - r) * apart];
      total = total + (a + b);
      // The cosines add up to -1/2. So this takes in x[0], and a constant gives exact zeros.
      sums[r] = (a + b) - (x[0] + x[0]);
      differences[r] = a - b;
    }
    put(0, total);
    for (size_t k = 1; 2 * k < radix; ++k) {
      Points even{0, 0}, odd{0, 0};
      for (size_t r = 1, turn = k; 2 * r < radix; ++r, turn += turn + k < radix ? k : k - radix) {
        even = even + sums[r] * roots_[turn * apart].real();
        odd = odd + differences[r] * roots_[turn * apart].imag();
      }
      put(k, even.plus_i(odd));
      put(radix - k, even.minus_i(odd));
    }
  }

  size_t n_;
  std::vector<std::complex<double>> roots_;
};

using Signals = std::array<std::byte*, kSignals>;

/// Calls `move(part, number)` for each real and imaginary part of the first `count` elements of the
/// signals in `view`. With the two parts in each other's place, a forward transform is the inverse.
/// If they come `in_pairs`, two real elements make one point.
template <class T>
void each_number(Points* points, size_t count, const View& view, const Signals& signals, bool swaps,
                 bool in_pairs, const auto& move) {
  const size_t parts = kind_of(view.dtype) == Kind::Complex ? 2 : 1;
  const ptrdiff_t step = view.lane_step();
  for (size_t j = 0; j < count; ++j) {
    for (size_t part = 0; part < parts; ++part) {
      const size_t batch = in_pairs && parts == 1 ? j : 2 * j + (part ^ swaps);
      double* lanes = reinterpret_cast<double*>(points) + batch * kSignals;
      const ptrdiff_t offset = static_cast<ptrdiff_t>(j) * step + part * sizeof(T);
      for (size_t i = 0; i < kSignals; ++i) move(lanes[i], element<T>(signals[i] + offset));
    }
  }
}

void each_number(Points* points, size_t count, const View& view, const auto&... rest) {
  real_dtype(view.dtype) == DType::Float32 ? each_number<float>(points, count, view, rest...)
                                           : each_number<double>(points, count, view, rest...);
}

/// A real signal's pairs make a complex one of half the length `m`. This turns the transform of
/// that into the first `m` + 1 points of the signal's.
void split_pairs(Points* to, const Points* z, size_t m, const std::complex<double>* roots,
                 bool is_inverse) {
  for (size_t k = 0; k <= m; ++k) {
    const Points a = z[k == m ? 0 : k], b = z[k == 0 ? 0 : m - k].conjugate();
    to[k] = (a + b).minus_i((a - b) * roots[k]) * 0.5;
    if (is_inverse) to[k] = to[k].conjugate();
  }
}

/// The other way: from those points of a Hermitian signal to the `m` whose transform has its pairs.
void join_pairs(Points* to, Points* z, size_t m, const std::complex<double>* roots,
                bool is_inverse) {
  z[0].im = z[m].im = 0;
  for (size_t k = 0; k < m; ++k) {
    const Points a = is_inverse ? z[k].conjugate() : z[k],
                 b = is_inverse ? z[m - k] : z[m - k].conjugate();
    to[k] = (a + b).plus_i((a - b) * roots[k]);
  }
}

}  // namespace

bool SimdBackend::fourier(const Fourier& f, View out, View x) {
  const size_t n = f.length, given = x.shape.back();
  if (XSIMD_WITH_WASM || f.length > int64_t{kLongestSignal}) return false;
  for (size_t rest = n; rest > 1; rest /= first_radix(rest)) {
    if (first_radix(rest) > kLargestPrime) return false;
  }
  const bool takes_reals = kind_of(x.dtype) != Kind::Complex,
             gives_reals = kind_of(out.dtype) != Kind::Complex;
  const size_t kept = out.shape.back();
  // A short signal is printed, and keeps more of its exact zeros when it goes whole.
  const bool in_pairs =
      n >= 128 && n % 2 == 0 && takes_reals != gives_reals &&
      (takes_reals ? !f.is_half && kept <= n / 2 + 1 : f.is_half && given <= n / 2 + 1);
  const size_t m = in_pairs ? n / 2 : n;
  const auto roots = unit_roots(n);
  const Stockham stockham(m, roots);
  Runs whole({out.lane_heads(), x.lane_heads()});
  each_piece(whole, 0, 16 * n, [&](Runs& heads) {
    // The gap keeps the two halves in different sets of the cache.
    const Scratch<Points> room(2 * m + 6);
    Points *z = room.data(), *spare = z + m + 5;
    Signals from, to;
    size_t count = 0;
    const auto transform = [&] {
      for (size_t i = count; i < kSignals; ++i) from[i] = from[0], to[i] = to[0];
      const bool swaps = f.is_inverse && !in_pairs;
      std::fill(z + (!takes_reals ? given : in_pairs ? given / 2 : 0), z + m + 1, Points{0, 0});
      each_number(z, given, x, from, swaps, in_pairs, [](double& lane, auto y) { lane = y; });
      for (size_t j = 1; f.is_half && !in_pairs && j < given && 2 * j < n; ++j) z[j] = z[j] + z[j];
      const bool joins = in_pairs && gives_reals;
      if (joins) join_pairs(spare, z, m, roots.data(), f.is_inverse);
      Points* result = joins ? stockham.run(spare, z) : stockham.run(z, spare);
      if (in_pairs && takes_reals) {
        const Points* paired = std::exchange(result, result == z ? spare : z);
        split_pairs(result, paired, m, roots.data(), f.is_inverse);
      }
      each_number(result, kept, out, to, swaps, in_pairs,
                  [scale = f.scale](double lane, auto& y) { y = lane * scale; });
      count = 0;
    };
    heads.each_element([&](const auto& at) {
      to[count] = at[0], from[count] = at[1];
      if (++count == kSignals) transform();
    });
    if (count > 0) transform();
  });
  return true;
}

}  // namespace sampan
