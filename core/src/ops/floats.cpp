// The parts of a floating-point number: its sign, its exponent, its neighbours and its special
// values.
#include <limits>

#include "ops/op.h"

namespace sampan {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

double largest_finite(DType dtype) {
  if (dtype == DType::Float16) return 0x1.FFCp15;
  if (dtype == DType::BFloat16) return 0x1.FEp127;
  return dtype == DType::Float32 ? std::numeric_limits<float>::max()
                                 : std::numeric_limits<double>::max();
}

/// In two steps, since the power alone may be out of range where the product is not.
Tensor times_power_of_two(const Tensor& x, const Tensor& exponent) {
  const Tensor half = trunc(nan_to_num(detach(exponent)) / 2);
  return x * pow(2, half) * pow(2, exponent - half);
}

}  // namespace

/// Where `x` is NaN.
/// @op method flow=elementwise
Tensor isnan(const Tensor& x) { return x != x; }

/// Where `x`, or either of its parts, is infinite.
/// @op method flow=elementwise
Tensor isinf(const Tensor& x) {
  return is_complex(x) ? isinf(real(x)) | isinf(imag(x)) : abs(detach(x)) == kInfinity;
}

/// Where `x` is neither infinite nor NaN.
/// @op method flow=elementwise
Tensor isfinite(const Tensor& x) {
  return is_complex(x) ? isfinite(real(x)) & isfinite(imag(x)) : abs(detach(x)) < kInfinity;
}

/// Where `x` is positive infinity.
/// @op method flow=elementwise
Tensor isposinf(const Tensor& x) { return isinf(x) & (x > 0); }

/// Where `x` is negative infinity.
/// @op method flow=elementwise
Tensor isneginf(const Tensor& x) { return isinf(x) & (x < 0); }

/// `x` with NaN and the infinities replaced: by default with 0 and the ends of the dtype's range.
/// @op method inplace flow=elementwise
Tensor nan_to_num(const Tensor& x, double nan /* = 0.0 */, std::optional<double> posinf /* = {} */,
                  std::optional<double> neginf /* = {} */) {
  if (!is_inexact(x.dtype())) return clone(x);
  if (is_complex(x)) {
    return complex(nan_to_num(real(x), nan, posinf, neginf),
                   nan_to_num(imag(x), nan, posinf, neginf));
  }
  const double largest = largest_finite(x.dtype());
  const fn::NanToNum f{nan, neginf.value_or(-largest), posinf.value_or(largest)};
  const Tensor y = map("nan_to_num", f, x);
  // An infinity that stays has its gradient.
  return record("nan_to_num", y)
      .wrt(
          x, [](auto& g, auto& stays) { return where(stays, g, 0); },
          tracks(x) ? y == x : Tensor());
}

/// The size of `x` with the sign of `y`.
/// @op method inplace flow=elementwise
Tensor copysign(const Tensor& x, const Operand& y) {
  if (!is_inexact(x.dtype())) {
    // The sign of a number such as -0.5 must not be lost in a cast to an integer.
    return where(signbit(as_dtype(y, DType::Float64)), astype(abs(x) * -1, x.dtype()), abs(x));
  }
  const Tensor signs = as_dtype(y, x.dtype());
  const Tensor signed_x = map("copysign", fn::CopySign(), x, signs);
  return record("copysign", signed_x)
      .wrt(
          x, [](auto& g, auto& x, auto& out) { return g * sign(x) * sign(out); }, x, signed_x)
      .wrt(signs, [](auto& g) { return zeros_like(g); });
}

/// Where the sign bit is set, as it is in -0.0.
/// @op method flow=elementwise
Tensor signbit(const Tensor& x) {
  if (!is_inexact(x.dtype())) return x < 0;
  return map("signbit", fn::CopySign(), ones({}, x.dtype()), x) < 0;
}

/// The float that follows `x` in the direction of `y`.
/// @op method flow=elementwise
Tensor nextafter(const Operand& x, const Operand& y) {
  const auto [a, b] = promote("nextafter", x, y, Kind::Float);
  require<TypeError>(size_of(a.dtype()) >= 4, "nextafter", "tensors of ", a.dtype(),
                     " are not supported");
  return map("nextafter", fn::NextAfter(), a, b);
}

/// The mantissas, of a size in [0.5, 1), and the exponents, such that x = mantissa * 2^exponent.
/// @op method
std::tuple<Tensor, Tensor> frexp(const Tensor& x) {
  const Tensor exponent = map("frexp", fn::Frexp{true}, x);
  const auto rule = [](auto& g, auto& exponent) { return times_power_of_two(g, -exponent); };
  return {record("frexp", map("frexp", fn::Frexp{false}, x)).wrt(x, rule, exponent), exponent};
}

/// `x` times 2 to the power `y`.
/// @op method inplace flow=elementwise
Tensor ldexp(const Tensor& x, const Tensor& y) {
  const DType floats =
      x.dtype() == DType::Float64 || y.dtype() == DType::Float64 ? DType::Float64 : default_dtype();
  require<TypeError>(!is_complex(x) && !is_complex(y), "ldexp", "x and y must be real");
  return times_power_of_two(astype(x, floats), astype(y, floats));
}

}  // namespace sampan
