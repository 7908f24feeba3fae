// The special functions that the C++ library lacks. They work in double for every dtype, and each
// takes a bounded number of steps. The templates also take batches of double.
#pragma once

#include <cmath>
#include <limits>
#include <numbers>

#include "backend/functors/types.h"

namespace sampan::special {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
inline constexpr double kEpsilon = std::numeric_limits<double>::epsilon();
using std::numbers::pi;

using fn::abs, fn::any, fn::exp, fn::log, fn::log1p, fn::pow, fn::sqrt;

/// Winitzki's estimate has two digits, and each of Halley's steps triples them.
ANYWHERE inline double erfinv(double x) {
  constexpr double kFit = 0.147;
  const double size = std::abs(x);
  if (!(size < 1)) return size == 1 ? x * kInfinity : kNaN;
  const double tail = log((1 - size) * (1 + size)), middle = 2 / (pi * kFit) + tail * 0.5;
  double y = sqrt(abs(sqrt(middle * middle - tail * (1 / kFit)) - middle));
  for (int step = 0; step < 3; ++step) {
    const double off = size < 0.5 ? std::erf(y) - size : (1 - size) - std::erfc(y);
    y -= off / (2 * std::numbers::inv_sqrtpi * exp(-y * y) + y * off);
  }
  return std::copysign(y, x);
}

/// The sum of (x + k)^-s over k >= 0, for x > 0, by Euler and Maclaurin's formula. For s = 1 it
/// diverges, and this gives its finite part, -digamma(x).
template <class T>
ANYWHERE T hurwitz_zeta(double s, T x) {
  constexpr double kBernoulli[] = {1.0 / 6,  -1.0 / 30,     1.0 / 42, -1.0 / 30,
                                   5.0 / 66, -691.0 / 2730, 7.0 / 6,  -3617.0 / 510};
  const auto inverse_power = [](T y, double n) -> T {
    return n == 1 ? 1.0 / y : n == 2 ? 1.0 / (y * y) : pow(y, T(-n));
  };
  T total = 0.0;
  for (int k = 0; k < 10; ++k, x += 1.0) total += inverse_power(x, s);
  const T power = inverse_power(x, s), shrink = inverse_power(x, 2);
  total += (s == 1 ? -log(x) : inverse_power(x, s - 1) / (s - 1)) + power * 0.5;
  T term = power * s / (2.0 * x);
  double order = 2;
  for (const double bernoulli : kBernoulli) {
    total += bernoulli * term;
    term *= (s + order - 1) * (s + order) / ((order + 1) * (order + 2)) * shrink;
    order += 2;
  }
  return total;
}

/// The `n`th derivative of digamma is this times the zeta function of n + 1.
ANYWHERE inline double polygamma_factor(int n) {
  return (n % 2 == 0 ? -1 : 1) * (n < 2 ? 1 : std::tgamma(n + 1.0));
}

/// The `n`th derivative of digamma.
ANYWHERE inline double polygamma(double x, int n) {
  const double s = n + 1, sign = n % 2 == 0 ? -1 : 1, factor = polygamma_factor(n);
  if (x > 0) return factor * hurwitz_zeta(s, x);
  const double fraction = x - std::floor(x);
  if (fraction == 0 && n == 0) return x == 0 ? std::copysign(kInfinity, -x) : kNaN;
  if (fraction == 0) return sign * kInfinity;
  // The terms left of zero are those of a mirrored sum that stops at -x.
  const double mirrored = hurwitz_zeta(s, 1 - fraction) - hurwitz_zeta(s, 1 - x);
  return factor * (hurwitz_zeta(s, fraction) + sign * mirrored);
}

/// The first term of Temme's expansion in 1 / a. The sums below take sqrt(a) steps near x = a.
ANYWHERE inline double incomplete_gamma_of_large(double a, double x, bool upper) {
  const double excess = (x - a) / a, side = upper ? 1 : -1;
  const double eta = std::copysign(std::sqrt(2 * (excess - std::log1p(excess))), excess);
  const double skew = std::abs(eta) < 1e-3 ? eta / 12 - 1.0 / 3 : 1 / excess - 1 / eta;
  return std::erfc(side * eta * std::sqrt(a / 2)) / 2 +
         side * skew * std::exp(-a * eta * eta / 2) / std::sqrt(2 * pi * a);
}

/// The share of the integral of gamma(a) that lies above `x`, or below it.
ANYWHERE inline double incomplete_gamma(double a, double x, bool upper) {
  if (!(a >= 0 && x >= 0) || (std::isinf(a) && std::isinf(x))) return kNaN;
  if (x == 0 || std::isinf(a)) return upper ? 1 : 0;
  if (a == 0 || std::isinf(x)) return upper ? 0 : 1;
  if (a > 1e5) return incomplete_gamma_of_large(a, x, upper);

  const double front = std::exp(a * std::log(x) - x - std::lgamma(a + 1));
  if (x < a + 1) {
    double series = 1;
    for (double term = 1, k = a + 1; term > kEpsilon * series; ++k) series += term *= x / k;
    return upper ? 1 - front * series : front * series;
  }
  // Legendre's continued fraction, by Lentz's method.
  double b = x + 1 - a, c = kInfinity, d = 1 / b, fraction = d;
  for (int k = 1; k < 5000 && front > 0; ++k) {
    b += 2;
    d = 1 / (b + k * (a - k) * d);
    c = b + k * (a - k) / c;
    fraction *= c * d;
    if (std::abs(c * d - 1) <= kEpsilon) break;
  }
  return upper ? a * front * fraction : 1 - a * front * fraction;
}

/// Below this, the power series serves for the Bessel functions.
inline constexpr double kBesselSeriesEnd = 20;

/// The modified Bessel function of the first kind, of order 0 or 1, to this relative `error`.
template <class T>
ANYWHERE T bessel_series(int order, T x, double error) {
  T term = 1.0, total = 1.0;
  for (int k = 1; any(term > error * total); ++k)
    total += term *= x * x * (0.25 / (k * (k + order)));
  return total * (order == 0 ? x * 0.0 + 1.0 : x * 0.5);  // NaN passes through.
}

/// exp(-|x|) times that function.
ANYWHERE inline double scaled_bessel(int order, double x) {
  const double size = std::abs(x);
  if (size < kBesselSeriesEnd) return bessel_series(order, x, kEpsilon) * std::exp(-size);
  double term = 1, total = 1;
  // The asymptotic series shrinks for 2|x| terms, and is below rounding long before.
  for (int k = 1; std::abs(term) > kEpsilon; ++k) {
    total += term *= ((2 * k - 1) * (2 * k - 1) - 4 * order) / (8 * k * size);
  }
  return total / (std::sqrt(2 * pi) * std::sqrt(size)) * (order == 1 && x < 0 ? -1 : 1);
}

ANYWHERE inline double bessel(int order, double x) {
  if (std::isinf(x)) return order == 0 ? kInfinity : x;
  const double root = std::exp(std::abs(x) / 2);  // exp(|x|) overflows before the result does.
  return scaled_bessel(order, x) * root * root;
}

}  // namespace sampan::special
