// Elementwise arithmetic on two operands, which promote and broadcast together.
#include "ops/op.h"

namespace sampan {
namespace {

/// The gradient goes to the side that was chosen, and is split on a tie.
Tensor choose(std::string_view op, const fn::Binary& f, const Operand& a, const Operand& b) {
  const auto [x, y] = promote(op, a, b);
  const Tensor chosen = map(op, f, x, y);
  const auto share = [](auto& g, auto& chosen, auto& mine, auto& other) {
    return where(mine == other, g / 2, where(chosen == other, 0, g));
  };
  return record(op, chosen).wrt(x, share, chosen, x, y).wrt(y, share, chosen, y, x);
}

/// The operands of `add` or `subtract`, the second already times `alpha`.
std::pair<Tensor, Tensor> terms_of(std::string_view op, const Operand& x, const Operand& y,
                                   const Operand& alpha) {
  if (!alpha.is_tensor() && alpha.number().complex() == 1.0) return promote(op, x, y);
  const auto [a, b] = promote(op, x, y);
  return promote(op, a, multiply(b, alpha));
}

Tensor rounded_quotient(const Operand& x, const Operand& y, const std::string& mode) {
  if (mode == "floor") return floor_divide(x, y);
  require(mode == "trunc", "divide", R"(rounding_mode must be "trunc" or "floor", got ")", mode,
          "\"");
  const auto [a, b] = promote("divide", x, y);
  if (is_inexact(a.dtype())) return trunc(a / b);
  const Tensor down = floor_divide(a, b);
  return where((down < 0) & (a % b != 0), down + 1, down);
}

}  // namespace

/// `x` plus `alpha` times `y`.
/// @op method inplace
Tensor add(const Operand& x, const Operand& y, const Operand& alpha /* = 1 */) {
  const auto [a, b] = terms_of("add", x, y, alpha);
  return record("add", map("add", fn::Add(), a, b)).wrt(a, unchanged).wrt(b, unchanged);
}

/// `x` minus `alpha` times `y`.
/// @op method inplace alias=sub
Tensor subtract(const Operand& x, const Operand& y, const Operand& alpha /* = 1 */) {
  const auto [a, b] = terms_of("subtract", x, y, alpha);
  return record("subtract", map("subtract", fn::Subtract(), a, b))
      .wrt(a, unchanged)
      .wrt(b, [](auto& g) { return -g; });
}

/// The elementwise product of `x` and `y`.
/// @op method inplace alias=mul
Tensor multiply(const Operand& x, const Operand& y) {
  const auto [a, b] = promote("multiply", x, y);
  const auto times_other = [](auto& g, auto& other) { return g * astype(other, g.dtype()); };
  return record("multiply", map("multiply", fn::Multiply(), a, b))
      .wrt(a, times_other, b)
      .wrt(b, times_other, a);
}

/// `x` divided by `y`. Integers give floats, unless `rounding_mode` is "trunc" or "floor".
/// @op method inplace alias=div,true_divide
Tensor divide(const Operand& x, const Operand& y, const std::string& rounding_mode /* = {} */) {
  if (!rounding_mode.empty()) return rounded_quotient(x, y, rounding_mode);
  const auto [a, b] = promote("divide", x, y, Kind::Float);
  return record("divide", map("divide", fn::Divide(), a, b))
      .wrt(
          a, [](auto& g, auto& b) { return g / b; }, b)
      .wrt(b, [](auto& g, auto& a, auto& b) { return -g * (a / b) / b; }, a, b);
}

/// `x` divided by `y`, rounded down.
/// @op method inplace
Tensor floor_divide(const Operand& x, const Operand& y) {
  const auto [a, b] = promote("floor_divide", x, y);
  return map("floor_divide", fn::FloorDivide(), a, b);
}

/// What `floor_divide` leaves over. It has the sign of `y`.
/// @op method inplace alias=mod,floor_mod
Tensor remainder(const Operand& x, const Operand& y) {
  const auto [a, b] = promote("remainder", x, y);
  return record("remainder", map("remainder", fn::Remainder(), a, b))
      .wrt(a, unchanged)
      .wrt(b, [](auto& g, auto& a, auto& b) { return -g * floor_divide(a, b); }, a, b);
}

/// `x` to the power `y`.
/// @op method inplace
Tensor pow(const Operand& x, const Operand& y) {
  const auto [a, b] = promote("pow", x, y);
  if (!y.is_tensor() && y.number().complex() == 2.0) return a * a;
  const Tensor power = map("pow", fn::Pow(), a, b);
  // Both rules step around 0 * inf, where the function itself is flat.
  return record("pow", power)
      .wrt(
          a, [](auto& g, auto& a, auto& b) { return g * b * pow(a, where(b == 0, 0, b - 1)); }, a,
          b)
      .wrt(
          b, [](auto& g, auto& a, auto& power) { return g * power * log(where(a == 0, 1, a)); }, a,
          power);
}

/// The larger of `x` and `y`, or NaN if either is.
/// @op method
Tensor maximum(const Operand& x, const Operand& y) {
  return choose("maximum", fn::Maximum(), x, y);
}

/// The smaller of `x` and `y`, or NaN if either is.
/// @op method
Tensor minimum(const Operand& x, const Operand& y) {
  return choose("minimum", fn::Minimum(), x, y);
}

/// The larger of `x` and `y`, or the other if one is NaN.
/// @op method
Tensor fmax(const Operand& x, const Operand& y) {
  const auto [a, b] = promote("fmax", x, y);
  return where((a >= b) | isnan(b), a, b);
}

/// The smaller of `x` and `y`, or the other if one is NaN.
/// @op method
Tensor fmin(const Operand& x, const Operand& y) {
  const auto [a, b] = promote("fmin", x, y);
  return where((a <= b) | isnan(b), a, b);
}

/// 1 where `x` is positive, `y` where it is zero, and 0 elsewhere.
/// @op method
Tensor heaviside(const Operand& x, const Operand& y) {
  const auto [a, b] = promote("heaviside", x, y);
  return where(a > 0, sign(a), where(a == 0, b, false));
}

/// The greatest common divisor of integers.
/// @op method inplace
Tensor gcd(const Operand& x, const Operand& y) {
  const auto [a, b] = promote("gcd", x, y);
  return map("gcd", fn::Gcd(), a, b);
}

/// The least common multiple of integers.
/// @op method inplace
Tensor lcm(const Operand& x, const Operand& y) {
  const auto [a, b] = promote("lcm", x, y);
  const Tensor divisor = map("lcm", fn::Gcd(), a, b);
  return abs(floor_divide(a, where(divisor == 0, true, divisor)) * b);
}

/// The angle of the point whose ordinate is `x` and whose abscissa is `y`.
/// @op method
Tensor atan2(const Operand& x, const Operand& y) {
  const auto [a, b] = promote("atan2", x, y, Kind::Float);
  return record("atan2", map("atan2", fn::Atan2(), a, b))
      .wrt(
          a, [](auto& g, auto& a, auto& b) { return g * b / (a * a + b * b); }, a, b)
      .wrt(b, [](auto& g, auto& a, auto& b) { return -g * a / (a * a + b * b); }, a, b);
}

/// The length of the vector (`x`, `y`), without overflow on the way.
/// @op method inplace
Tensor hypot(const Operand& x, const Operand& y) {
  const auto [a, b] = promote("hypot", x, y, Kind::Float);
  const Tensor length = map("hypot", fn::Hypot(), a, b);
  const auto cosine = [](auto& g, auto& side, auto& length) {
    return g * side / where(length == 0, 1, length);
  };
  return record("hypot", length).wrt(a, cosine, a, length).wrt(b, cosine, b, length);
}

/// log(exp(x) + exp(y)), without overflow on the way.
/// @op method
Tensor logaddexp(const Operand& x, const Operand& y) {
  const auto [a, b] = promote("logaddexp", x, y, Kind::Float);
  const auto weight = [](auto& g, auto& mine, auto& other) { return g * sigmoid(mine - other); };
  return record("logaddexp", map("logaddexp", fn::LogAddExp(), a, b))
      .wrt(a, weight, a, b)
      .wrt(b, weight, b, a);
}

}  // namespace sampan
