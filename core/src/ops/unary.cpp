// Elementwise functions of one tensor.
#include <numbers>

#include "ops/op.h"

namespace sampan {
namespace {

using Slope = Tensor (*)(const Tensor& g, const Tensor& at);

/// A smooth function whose gradient is written in terms of its input.
Tensor from_input(std::string_view op, const fn::Unary& f, const Tensor& input, Slope slope) {
  const Tensor x = inexact(input);
  return record(op, map(op, f, x)).wrt(x, slope, x);
}

/// A smooth function whose gradient is cheaper in terms of its output.
Tensor from_output(std::string_view op, const fn::Unary& f, const Tensor& input, Slope slope) {
  const Tensor x = inexact(input), y = map(op, f, x);
  return record(op, y).wrt(x, slope, y);
}

/// A rounding function, which leaves integers as they are and is flat everywhere else.
Tensor stepwise(std::string_view op, const fn::Unary& f, const Tensor& x) {
  if (!is_inexact(x.dtype())) return clone(x);
  return record(op, map(op, f, x)).wrt(x, [](auto& g) { return zeros_like(g); });
}

}  // namespace

/// The negative of each element.
/// @op method inplace alias=negative
Tensor neg(const Tensor& x) {
  require<TypeError>(x.dtype() != DType::Bool, "neg", "a bool has no negative; use logical_not");
  return record("neg", map("neg", fn::Neg(), x)).wrt(x, [](auto& g) { return -g; });
}

/// The absolute value of each element.
/// @op method inplace
Tensor abs(const Tensor& x) {
  if (is_complex(x)) return hypot(real(x), imag(x));
  return record("abs", map("abs", fn::Abs(), x))
      .wrt(x, [](auto& g, auto& x) { return g * sign(x); }, x);
}

/// -1, 0 or 1, by the sign of each element.
/// @op method
Tensor sign(const Tensor& x) {
  const Tensor signs = astype(x > 0, x.dtype()) - astype(x < 0, x.dtype());
  return record("sign", where(x != x, detach(x), signs)).wrt(x, [](auto& g) {
    return zeros_like(g);
  });
}

/// Each element times itself.
/// @op method inplace
Tensor square(const Tensor& x) { return x * x; }

/// One divided by each element.
/// @op method inplace
Tensor reciprocal(const Tensor& x) { return 1 / x; }

/// One divided by the square root of each element.
/// @op method inplace
Tensor rsqrt(const Tensor& x) { return 1 / sqrt(x); }

/// Each element rounded to `decimals` places, with halves going to the even neighbour.
/// @op method inplace
Tensor round(const Tensor& x, int64_t decimals /* = 0 */) {
  if (is_complex(x)) return complex(round(real(x), decimals), round(imag(x), decimals));
  if (decimals == 0 || (decimals > 0 && !is_inexact(x.dtype())))
    return stepwise("round", fn::Round(), x);
  const double scale = std::pow(10.0, std::abs(static_cast<double>(decimals)));
  const Tensor wide = is_inexact(x.dtype()) ? x : astype(x, DType::Float64);
  return astype(decimals > 0 ? round(wide * scale) / scale : round(wide / scale) * scale,
                x.dtype());
}

/// Each element rounded up.
/// @op method inplace
Tensor ceil(const Tensor& x) { return stepwise("ceil", fn::Ceil(), x); }

/// Each element rounded down.
/// @op method inplace
Tensor floor(const Tensor& x) { return stepwise("floor", fn::Floor(), x); }

/// Each element rounded towards zero.
/// @op method inplace
Tensor trunc(const Tensor& x) { return stepwise("trunc", fn::Trunc(), x); }

/// The square root of each element.
/// @op method inplace
Tensor sqrt(const Tensor& x) {
  return from_output("sqrt", fn::Sqrt(), x, [](auto& g, auto& y) { return g / (2 * y); });
}

/// e to the power of each element.
/// @op method inplace
Tensor exp(const Tensor& x) {
  return from_output("exp", fn::Exp(), x, [](auto& g, auto& y) { return g * y; });
}

/// exp(x) - 1, accurate near zero.
/// @op method inplace
Tensor expm1(const Tensor& x) {
  return from_output("expm1", fn::Expm1(), x, [](auto& g, auto& y) { return g * (y + 1); });
}

/// The natural logarithm of each element.
/// @op method inplace
Tensor log(const Tensor& x) {
  return from_input("log", fn::Log(), x, [](auto& g, auto& x) { return g / x; });
}

/// The base-2 logarithm of each element.
/// @op method inplace
Tensor log2(const Tensor& x) {
  return from_input("log2", fn::Log2(), x,
                    [](auto& g, auto& x) { return g / (x * std::numbers::ln2); });
}

/// The base-10 logarithm of each element.
/// @op method inplace
Tensor log10(const Tensor& x) {
  return from_input("log10", fn::Log10(), x,
                    [](auto& g, auto& x) { return g / (x * std::numbers::ln10); });
}

/// log(1 + x), accurate near zero.
/// @op method inplace
Tensor log1p(const Tensor& x) {
  return from_input("log1p", fn::Log1p(), x, [](auto& g, auto& x) { return g / (x + 1); });
}

/// The sine of each element.
/// @op method inplace
Tensor sin(const Tensor& x) {
  return from_input("sin", fn::Sin(), x, [](auto& g, auto& x) { return g * cos(x); });
}

/// The cosine of each element.
/// @op method inplace
Tensor cos(const Tensor& x) {
  return from_input("cos", fn::Cos(), x, [](auto& g, auto& x) { return -g * sin(x); });
}

/// The tangent of each element.
/// @op method inplace
Tensor tan(const Tensor& x) {
  return from_output("tan", fn::Tan(), x, [](auto& g, auto& y) { return g * (1 + y * y); });
}

/// The inverse sine of each element.
/// @op method inplace
Tensor asin(const Tensor& x) {
  return from_input("asin", fn::Asin(), x, [](auto& g, auto& x) { return g / sqrt(1 - x * x); });
}

/// The inverse cosine of each element.
/// @op method inplace
Tensor acos(const Tensor& x) {
  return from_input("acos", fn::Acos(), x, [](auto& g, auto& x) { return -g / sqrt(1 - x * x); });
}

/// The inverse tangent of each element.
/// @op method inplace
Tensor atan(const Tensor& x) {
  return from_input("atan", fn::Atan(), x, [](auto& g, auto& x) { return g / (1 + x * x); });
}

/// The hyperbolic sine of each element.
/// @op method inplace
Tensor sinh(const Tensor& x) {
  return from_input("sinh", fn::Sinh(), x, [](auto& g, auto& x) { return g * cosh(x); });
}

/// The hyperbolic cosine of each element.
/// @op method inplace
Tensor cosh(const Tensor& x) {
  return from_input("cosh", fn::Cosh(), x, [](auto& g, auto& x) { return g * sinh(x); });
}

/// The hyperbolic tangent of each element.
/// @op method inplace in=paddle,nn.functional
Tensor tanh(const Tensor& x) {
  return from_output("tanh", fn::Tanh(), x, [](auto& g, auto& y) { return g * (1 - y * y); });
}

/// The inverse hyperbolic sine of each element.
/// @op method inplace
Tensor asinh(const Tensor& x) {
  return from_input("asinh", fn::Asinh(), x, [](auto& g, auto& x) { return g / sqrt(x * x + 1); });
}

/// The inverse hyperbolic cosine of each element.
/// @op method inplace
Tensor acosh(const Tensor& x) {
  return from_input("acosh", fn::Acosh(), x,
                    [](auto& g, auto& x) { return g / (sqrt(x - 1) * sqrt(x + 1)); });
}

/// The inverse hyperbolic tangent of each element.
/// @op method inplace
Tensor atanh(const Tensor& x) {
  return from_input("atanh", fn::Atanh(), x, [](auto& g, auto& x) { return g / (1 - x * x); });
}

/// The error function of each element.
/// @op method inplace
Tensor erf(const Tensor& x) {
  return from_input("erf", fn::Erf(), x, [](auto& g, auto& x) {
    return g * exp(-x * x) * (2 * std::numbers::inv_sqrtpi);
  });
}

/// The logistic function of each element.
/// @op method inplace in=paddle,nn.functional
Tensor sigmoid(const Tensor& x) {
  return from_output("sigmoid", fn::Sigmoid(), x, [](auto& g, auto& y) { return g * y * (1 - y); });
}

}  // namespace sampan
