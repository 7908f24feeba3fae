// The special functions of statistics and physics.
#include <numbers>

#include "ops/smooth.h"

namespace sampan {
namespace {

Tensor incomplete_gamma(std::string_view op, const Operand& x, const Operand& y, bool upper) {
  const auto [a, limit] = promote(op, x, y, Kind::Float);
  require(item(any(a < 0) | any(limit < 0)).integer() == 0, op, "x and y must not be negative");
  const auto density = [upper](auto& g, auto& a, auto& limit) {
    const Tensor power = (a - 1) * log(where((a == 1) & (limit == 0), 1, limit));
    return (upper ? -g : g) * exp(power - limit - lgamma(a));
  };
  const auto refuse = [op](const Tensor& /*g*/) -> Tensor {
    fail<NotImplementedError>(op, "only y has a gradient; detach x");
  };
  return record(op, map(op, fn::IncompleteGamma{upper}, a, limit))
      .wrt(a, refuse)
      .wrt(limit, density, a, limit);
}

/// `y / x` for an odd function `y` whose slope at zero is one half.
Tensor over_argument(const Tensor& y, const Tensor& x) {
  return where(x == 0, 0.5, y / where(x == 0, 1, x));
}

}  // namespace

/// The error function of each element.
/// @op method inplace flow=elementwise
Tensor erf(const Tensor& x) {
  return from_input("erf", fn::Erf(), x, [](auto& g, auto& x) {
    return g * exp(-x * x) * (2 * std::numbers::inv_sqrtpi);
  });
}

/// The inverse of the error function.
/// @op method inplace flow=elementwise
Tensor erfinv(const Tensor& x) {
  return from_output("erfinv", fn::ErfInv(), x, [](auto& g, auto& y) {
    return g * exp(y * y) / (2 * std::numbers::inv_sqrtpi);
  });
}

/// The inverse of `sigmoid`. With `eps`, `x` is first clipped to [eps, 1 - eps].
/// @op method inplace flow=elementwise
Tensor logit(const Tensor& x, std::optional<double> eps /* = {} */) {
  const double margin = eps.value_or(0);
  require(margin <= 0.5, "logit", "eps must be at most 0.5, got ", margin);
  const Tensor p = margin > 0 ? clip(widened(x), margin, 1 - margin) : widened(x);
  const Tensor odds = detach(p) / (1 - detach(p));
  const auto slope = [](auto& g, auto& p) { return g / (p * (1 - p)); };
  return narrowed(record("logit", log(odds)).wrt(p, slope, p), x);
}

/// sin(πx) / (πx), which is 1 at zero.
/// @op method inplace flow=elementwise
Tensor sinc(const Tensor& x) {
  const Tensor angle = widened(x) * std::numbers::pi, is_small = abs(angle) < 0.1;
  const Tensor safe = where(is_small, 1, angle), squared = square(where(is_small, angle, 0));
  // Near zero the gradient of the quotient cancels, and that of the Taylor series does not.
  Tensor series = 1 - squared / 72;
  for (const int divisor : {42, 20, 6}) series = 1 - squared / divisor * series;
  return narrowed(where(is_small, series, sin(safe) / safe), x);
}

/// The logarithm of the absolute value of the gamma function.
/// @op method inplace alias=gammaln flow=elementwise
Tensor lgamma(const Tensor& x) {
  return from_input("lgamma", fn::LogGamma(), x, [](auto& g, auto& x) { return g * digamma(x); });
}

/// The logarithm of the gamma function of dimension `p`.
/// @op method inplace
Tensor multigammaln(const Tensor& x, int64_t p) {
  require<AssertionError>(p >= 1, "multigammaln", "p must be at least 1, got ", p);
  const Tensor wide = widened(x), halves = arange(1 - p, 1, 1, wide.dtype()) / 2;
  const double pairs = static_cast<double>(p) * static_cast<double>(p - 1) / 2;
  const Tensor total = sum(lgamma(unsqueeze(wide, -1) + halves), -1);
  return narrowed(total + pairs * std::log(std::numbers::pi) / 2, x);
}

/// The derivative of `lgamma`.
/// @op method inplace flow=elementwise
Tensor digamma(const Tensor& x) { return polygamma(x, 0); }

/// The `n`th derivative of `digamma`.
/// @op method inplace
Tensor polygamma(const Tensor& x, int64_t n) {
  // The factorial of anything higher is beyond a float64.
  require(0 <= n && n <= 170, "polygamma", "n must be in [0, 170], got ", n);
  const Tensor at = inexact(x);
  return record("polygamma", map("polygamma", fn::Polygamma{static_cast<int>(n)}, at))
      .wrt(at, [n](auto& g, auto& at) { return g * polygamma(at, n + 1); }, at);
}

/// The regularised lower incomplete gamma function: the share of gamma(`x`) that lies below `y`.
/// @op method inplace
Tensor gammainc(const Operand& x, const Operand& y) {
  return incomplete_gamma("gammainc", x, y, false);
}

/// One minus `gammainc`, accurate where that is near one.
/// @op method inplace
Tensor gammaincc(const Operand& x, const Operand& y) {
  return incomplete_gamma("gammaincc", x, y, true);
}

/// The modified Bessel function of the first kind and order 0.
/// @op method inplace
Tensor i0(const Tensor& x) {
  return from_input("i0", fn::Bessel{0}, x, [](auto& g, auto& x) { return g * i1(x); });
}

/// `i0` times exp(-|x|), which does not overflow.
/// @op method
Tensor i0e(const Tensor& x) {
  return from_input("i0e", fn::ScaledBessel{0}, x,
                    [](auto& g, auto& x) { return g * (i1e(x) - sign(x) * i0e(x)); });
}

/// The modified Bessel function of the first kind and order 1.
/// @op method
Tensor i1(const Tensor& x) {
  return from_input("i1", fn::Bessel{1}, x,
                    [](auto& g, auto& x) { return g * (i0(x) - over_argument(i1(x), x)); });
}

/// `i1` times exp(-|x|), which does not overflow.
/// @op method
Tensor i1e(const Tensor& x) {
  return from_input("i1e", fn::ScaledBessel{1}, x, [](auto& g, auto& x) {
    const Tensor y = i1e(x);
    return g * (i0e(x) - sign(x) * y - over_argument(y, x));
  });
}

}  // namespace sampan
