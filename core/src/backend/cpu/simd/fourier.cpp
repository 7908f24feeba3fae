// Stockham's fast Fourier transform in float64, with one signal in each lane of a batch.
#include <numbers>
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
};

size_t first_radix(size_t n) {
  size_t radix = n % 4 == 0 ? 4 : 2;
  while (n % radix != 0) ++radix;
  return radix;
}

class Stockham {
 public:
  explicit Stockham(size_t n) : n_(n), roots_(n) {
    // Quarter turns are exact, so that simple inputs give whole numbers.
    for (size_t k = 0; k < n; ++k) {
      if (const size_t quarter = n / 4; n % 4 == 0 && k >= quarter) {
        roots_[k] = {roots_[k - quarter].imag(), -roots_[k - quarter].real()};
      } else {
        roots_[k] = 2 * k == n ? -1 : std::polar(1.0, -2 * std::numbers::pi * k / n);
      }
    }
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
template <class T>
void each_number(Points* points, size_t count, const View& view, const Signals& signals,
                 bool is_inverse, const auto& move) {
  const size_t parts = kind_of(view.dtype) == Kind::Complex ? 2 : 1;
  const ptrdiff_t step = view.lane_step();
  for (size_t j = 0; j < count; ++j) {
    for (size_t part = 0; part < parts; ++part) {
      double* lanes = reinterpret_cast<double*>(points + j) + (part ^ is_inverse) * kSignals;
      const ptrdiff_t offset = static_cast<ptrdiff_t>(j) * step + part * sizeof(T);
      for (size_t i = 0; i < kSignals; ++i) move(lanes[i], element<T>(signals[i] + offset));
    }
  }
}

void each_number(Points* points, size_t count, const View& view, const Signals& signals,
                 bool is_inverse, const auto& move) {
  real_dtype(view.dtype) == DType::Float32
      ? each_number<float>(points, count, view, signals, is_inverse, move)
      : each_number<double>(points, count, view, signals, is_inverse, move);
}

}  // namespace

bool SimdBackend::fourier(const Fourier& f, View out, View x) {
  const size_t n = f.length, given = x.shape.back();
  if (XSIMD_WITH_WASM || f.length > int64_t{kLongestSignal}) return false;
  for (size_t rest = n; rest > 1; rest /= first_radix(rest)) {
    if (first_radix(rest) > kLargestPrime) return false;
  }
  const Stockham stockham(n);
  Runs whole({out.lane_heads(), x.lane_heads()});
  each_piece(whole, 0, 16 * n, [&](Runs& heads) {
    const Scratch<Points> room(2 * n);
    Points* z = room.data();
    Signals from, to;
    size_t count = 0;
    const auto transform = [&] {
      for (size_t i = count; i < kSignals; ++i) from[i] = from[0], to[i] = to[0];
      std::fill(kind_of(x.dtype) == Kind::Complex ? z + given : z, z + n, Points{0, 0});
      each_number(z, given, x, from, f.is_inverse, [](double& lane, auto y) { lane = y; });
      for (size_t j = 1; f.is_half && j < given && 2 * j < n; ++j) z[j] = z[j] + z[j];
      each_number(stockham.run(z, z + n), out.shape.back(), out, to, f.is_inverse,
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
