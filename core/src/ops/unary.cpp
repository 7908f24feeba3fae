// Elementwise functions of one tensor.
#include <numbers>

#include "ops/smooth.h"

namespace sampan {

/// `x` itself, as `+x` is.
/// @op flow=elementwise
Tensor positive(const Tensor& x) {
  require<TypeError>(x.dtype() != DType::Bool, "positive", "a bool has no sign");
  return x;
}

/// The negative of each element.
/// @op method inplace alias=negative flow=elementwise
Tensor neg(const Tensor& x) {
  require<TypeError>(x.dtype() != DType::Bool, "neg", "a bool has no negative; use logical_not");
  return record("neg", map("neg", fn::Neg(), x)).wrt(x, [](auto& g) { return -g; });
}

/// The absolute value of each element.
/// @op method inplace flow=elementwise
Tensor abs(const Tensor& x) {
  if (is_complex(x)) return hypot(real(x), imag(x));
  return record("abs", map("abs", fn::Abs(), x))
      .wrt(x, [](auto& g, auto& x) { return g * sign(x); }, x);
}

/// -1, 0 or 1, by the sign of each element. A complex number gives its direction.
/// @op method alias=sgn flow=elementwise
Tensor sign(const Tensor& x) {
  if (is_complex(x)) return where(x == 0, 0, x / where(x == 0, 1, abs(x)));
  return record("sign", map("sign", fn::Sign(), x)).wrt(x, [](auto& g) { return zeros_like(g); });
}

/// Each element times itself.
/// @op method inplace flow=elementwise
Tensor square(const Tensor& x) { return x * x; }

/// One divided by each element.
/// @op method inplace flow=elementwise
Tensor reciprocal(const Tensor& x) { return 1 / x; }

/// One divided by the square root of each element.
/// @op method inplace widens flow=elementwise
Tensor rsqrt(const Tensor& x) { return 1 / sqrt(x); }

/// The square root of each element.
/// @op method inplace flow=elementwise
Tensor sqrt(const Tensor& x) {
  return from_output("sqrt", fn::Sqrt(), x, [](auto& g, auto& y) { return g / (2 * y); });
}

/// e to the power of each element.
/// @op method inplace flow=elementwise
Tensor exp(const Tensor& x) {
  return from_output("exp", fn::Exp(), x, [](auto& g, auto& y) { return g * y; });
}

/// exp(x) - 1, accurate near zero.
/// @op method inplace flow=elementwise
Tensor expm1(const Tensor& x) {
  return from_output("expm1", fn::Expm1(), x, [](auto& g, auto& y) { return g * (y + 1); });
}

/// The natural logarithm of each element.
/// @op method inplace flow=elementwise
Tensor log(const Tensor& x) {
  return from_input("log", fn::Log(), x, [](auto& g, auto& x) { return g / x; });
}

/// The base-2 logarithm of each element.
/// @op method inplace flow=elementwise
Tensor log2(const Tensor& x) {
  return from_input("log2", fn::Log2(), x,
                    [](auto& g, auto& x) { return g / (x * std::numbers::ln2); });
}

/// The base-10 logarithm of each element.
/// @op method inplace flow=elementwise
Tensor log10(const Tensor& x) {
  return from_input("log10", fn::Log10(), x,
                    [](auto& g, auto& x) { return g / (x * std::numbers::ln10); });
}

/// log(1 + x), accurate near zero.
/// @op method inplace flow=elementwise
Tensor log1p(const Tensor& x) {
  return from_input("log1p", fn::Log1p(), x, [](auto& g, auto& x) { return g / (x + 1); });
}

/// The sine of each element.
/// @op method inplace flow=elementwise
Tensor sin(const Tensor& x) {
  return from_input("sin", fn::Sin(), x, [](auto& g, auto& x) { return g * cos(x); });
}

/// The cosine of each element.
/// @op method inplace flow=elementwise
Tensor cos(const Tensor& x) {
  return from_input("cos", fn::Cos(), x, [](auto& g, auto& x) { return -g * sin(x); });
}

/// The tangent of each element.
/// @op method inplace flow=elementwise
Tensor tan(const Tensor& x) {
  return from_output("tan", fn::Tan(), x, [](auto& g, auto& y) { return g * (1 + y * y); });
}

/// The inverse sine of each element.
/// @op method inplace flow=elementwise
Tensor asin(const Tensor& x) {
  return from_input("asin", fn::Asin(), x, [](auto& g, auto& x) { return g / sqrt(1 - x * x); });
}

/// The inverse cosine of each element.
/// @op method inplace flow=elementwise
Tensor acos(const Tensor& x) {
  return from_input("acos", fn::Acos(), x, [](auto& g, auto& x) { return -g / sqrt(1 - x * x); });
}

/// The inverse tangent of each element.
/// @op method inplace flow=elementwise
Tensor atan(const Tensor& x) {
  return from_input("atan", fn::Atan(), x, [](auto& g, auto& x) { return g / (1 + x * x); });
}

/// The hyperbolic sine of each element.
/// @op method inplace flow=elementwise
Tensor sinh(const Tensor& x) {
  return from_input("sinh", fn::Sinh(), x, [](auto& g, auto& x) { return g * cosh(x); });
}

/// The hyperbolic cosine of each element.
/// @op method inplace flow=elementwise
Tensor cosh(const Tensor& x) {
  return from_input("cosh", fn::Cosh(), x, [](auto& g, auto& x) { return g * sinh(x); });
}

/// The hyperbolic tangent of each element.
/// @layer Tanh
/// @op method inplace in=paddle,nn.functional flow=elementwise
Tensor tanh(const Tensor& x) {
  return from_output("tanh", fn::Tanh(), x, [](auto& g, auto& y) { return g * (1 - y * y); });
}

/// The inverse hyperbolic sine of each element.
/// @op method inplace flow=elementwise
Tensor asinh(const Tensor& x) {
  return from_input("asinh", fn::Asinh(), x, [](auto& g, auto& x) {
    return g / (is_complex(x) ? sqrt(x * x + 1) : hypot(x, 1));
  });
}

/// The inverse hyperbolic cosine of each element.
/// @op method inplace flow=elementwise
Tensor acosh(const Tensor& x) {
  return from_input("acosh", fn::Acosh(), x,
                    [](auto& g, auto& x) { return g / (sqrt(x - 1) * sqrt(x + 1)); });
}

/// The inverse hyperbolic tangent of each element.
/// @op method inplace flow=elementwise
Tensor atanh(const Tensor& x) {
  return from_input("atanh", fn::Atanh(), x, [](auto& g, auto& x) { return g / (1 - x * x); });
}

/// The logistic function of each element.
/// @layer Sigmoid
/// @op method inplace in=paddle,nn.functional flow=elementwise
Tensor sigmoid(const Tensor& x) {
  return from_output("sigmoid", fn::Sigmoid(), x, [](auto& g, auto& y) { return g * y * (1 - y); });
}

}  // namespace sampan
