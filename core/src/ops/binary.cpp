// Elementwise arithmetic on two operands, which promote and broadcast together.
#include "ops/precision.h"

namespace sampan {
namespace {

/// The gradient goes to the side that was chosen, and is split on a tie.
Tensor choose(std::string_view op, const fn::Binary& f, const std::pair<Tensor, Tensor>& sides) {
  const auto& [x, y] = sides;
  const Tensor chosen = map(op, f, x, y);
  const auto share = [](auto& g, auto& chosen, auto& mine, auto& other) {
    return where(mine == other, g / 2, where(chosen == other, 0, g));
  };
  return record(op, chosen).wrt(x, share, chosen, x, y).wrt(y, share, chosen, y, x);
}

/// `choose` for the larger or the smaller side. An integer that never wins need not fit the dtype.
Tensor choose_extreme(std::string_view op, bool larger, const Operand& x, const Operand& y) {
  const fn::Binary f = larger ? fn::Binary(fn::Maximum()) : fn::Minimum();
  const DType dtype = result_dtype(op, x, y);
  if (kind_of(dtype) != Kind::Integer) return choose(op, f, promote(op, x, y));
  for (const Operand& side : {x, y}) {
    if (!side.is_tensor() && (side.number().real() > 0) == larger)
      check_fits(op, side.number(), dtype);
  }
  return choose(op, f, operands(op, x, y));
}

bool is_one(const Operand& alpha) { return !alpha.is_tensor() && alpha.number().complex() == 1.0; }

/// `x` plus `y` times `alpha`, or minus that.
Tensor add_scaled(const Operand& x, const Operand& y, const Operand& alpha, bool subtracts) {
  const DType dtype = result_dtype(subtracts ? "subtract" : "add", x, y);
  const DType wide = without_half(dtype);
  const Tensor a = as_dtype(x, wide), b = multiply(as_dtype(y, wide), alpha);
  const Tensor total = subtracts ? a - b : a + b;
  return total.dtype() == wide ? astype(total, dtype) : total;
}

Tensor rounded_quotient(const Operand& x, const Operand& y, const std::string& mode) {
  if (mode == "floor") return floor_divide(x, y);
  require(mode == "trunc", "divide", R"(rounding_mode must be "trunc" or "floor", got ")", mode,
          "\"");
  const auto [a, b] = operands("divide", x, y);
  if (is_inexact(a.dtype()))
    return astype(trunc(without_half(a) / without_half(b)), result_dtype("divide", x, y));
  const Tensor down = floor_divide(a, b);
  return where((down < 0) & (a % b != 0), down + 1, down);
}

}  // namespace

/// `x` plus `alpha` times `y`.
/// @op method inplace flow=elementwise
Tensor add(const Operand& x, const Operand& y, const Operand& alpha /* = 1 */) {
  if (!is_one(alpha)) return add_scaled(x, y, alpha, false);
  const auto [a, b] = operands("add", x, y);
  return record("add", map("add", fn::Add(), a, b))
      .keeping_halves()
      .wrt(a, unchanged)
      .wrt(b, unchanged);
}

/// `x` minus `alpha` times `y`.
/// @op method inplace alias=sub flow=elementwise
Tensor subtract(const Operand& x, const Operand& y, const Operand& alpha /* = 1 */) {
  if (!is_one(alpha)) return add_scaled(x, y, alpha, true);
  const auto [a, b] = operands("subtract", x, y);
  return record("subtract", map("subtract", fn::Subtract(), a, b))
      .wrt(a, unchanged)
      .wrt(b, [](auto& g) { return -g; });
}

/// The elementwise product of `x` and `y`.
/// @op method inplace alias=mul flow=elementwise
Tensor multiply(const Operand& x, const Operand& y) {
  const auto [a, b] = operands("multiply", x, y);
  const auto times_other = [](auto& g, auto& other) { return g * astype(other, g.dtype()); };
  // A pack hook sees the factors in this order: `a`, and then `b`.
  return record("multiply", map("multiply", fn::Multiply(), a, b))
      .keeping_halves(takes_halves(a) && takes_halves(b))
      .wrt(b, times_other, a)
      .wrt(a, times_other, b);
}

/// `x` divided by `y`. Integers give floats, unless `rounding_mode` is "trunc" or "floor".
/// @op method inplace alias=div,true_divide flow=elementwise
Tensor divide(const Operand& x, const Operand& y, const std::string& rounding_mode /* = {} */) {
  if (!rounding_mode.empty()) return rounded_quotient(x, y, rounding_mode);
  const auto [a, b] = operands("divide", x, y, Kind::Float);
  return record("divide", map("divide", fn::Divide(), a, b))
      .wrt(
          a, [](auto& g, auto& b) { return g / b; }, b)
      .wrt(b, [](auto& g, auto& a, auto& b) { return -g * (a / b) / b; }, a, b);
}

/// `x` divided by `y`, rounded down.
/// @op method inplace flow=elementwise
Tensor floor_divide(const Operand& x, const Operand& y) {
  const auto [a, b] = operands("floor_divide", x, y);
  return map("floor_divide", fn::FloorDivide(), a, b);
}

/// What `floor_divide` leaves over. It has the sign of `y`.
/// @op method inplace alias=mod,floor_mod flow=elementwise
Tensor remainder(const Operand& x, const Operand& y) {
  const auto [a, b] = operands("remainder", x, y);
  return record("remainder", map("remainder", fn::Remainder(), a, b))
      .wrt(a, unchanged)
      .wrt(b, [](auto& g, auto& a, auto& b) { return -g * floor_divide(a, b); }, a, b);
}

/// `x` to the power `y`.
/// @op method inplace flow=elementwise
Tensor pow(const Operand& x, const Operand& y) {
  const auto [a, b] = operands("pow", x, y);
  if (!y.is_tensor() && y.number().complex() == 2.0) return a * a;
  const bool cubes =
      !y.is_tensor() && y.number().complex() == 3.0 && compute_dtype(a.dtype()) == DType::Float32;
  const Tensor power = cubes ? map("pow", fn::Cube(), a) : map("pow", fn::Pow(), a, b);
  // Both rules avoid 0 * inf where the function is constant.
  return record("pow", power)
      .wrt(
          a, [](auto& g, auto& a, auto& b) { return g * b * pow(a, where(b == 0, 0, b - 1)); }, a,
          b)
      .wrt(
          b, [](auto& g, auto& a, auto& power) { return g * power * log(where(a == 0, 1, a)); }, a,
          power);
}

/// The larger of `x` and `y`, or NaN if either is.
/// @op method flow=elementwise
Tensor maximum(const Operand& x, const Operand& y) { return choose_extreme("maximum", true, x, y); }

/// The smaller of `x` and `y`, or NaN if either is.
/// @op method flow=elementwise
Tensor minimum(const Operand& x, const Operand& y) {
  return choose_extreme("minimum", false, x, y);
}

/// The larger of `x` and `y`, or the other if one is NaN.
/// @op method flow=elementwise
Tensor fmax(const Operand& x, const Operand& y) {
  const auto [a, b] = promote("fmax", x, y);
  return where((a >= b) | isnan(b), a, b);
}

/// The smaller of `x` and `y`, or the other if one is NaN.
/// @op method flow=elementwise
Tensor fmin(const Operand& x, const Operand& y) {
  const auto [a, b] = promote("fmin", x, y);
  return where((a <= b) | isnan(b), a, b);
}

/// 1 where `x` is positive, `y` where it is zero, and 0 elsewhere.
/// @op method flow=elementwise
Tensor heaviside(const Operand& x, const Operand& y) {
  const auto [a, b] = promote("heaviside", x, y);
  return where(a > 0, sign(a), where(a == 0, b, false));
}

/// The greatest common divisor of integers.
/// @op method inplace flow=elementwise
Tensor gcd(const Operand& x, const Operand& y) {
  const auto [a, b] = promote("gcd", x, y);
  return map("gcd", fn::Gcd(), a, b);
}

/// The least common multiple of integers.
/// @op method inplace flow=elementwise
Tensor lcm(const Operand& x, const Operand& y) {
  const auto [a, b] = promote("lcm", x, y);
  const Tensor divisor = map("lcm", fn::Gcd(), a, b);
  return abs(floor_divide(a, where(divisor == 0, true, divisor)) * b);
}

/// The angle of the point whose ordinate is `x` and whose abscissa is `y`.
/// @op method flow=elementwise
Tensor atan2(const Operand& x, const Operand& y) {
  const auto [a, b] = operands("atan2", x, y, Kind::Float);
  // side / (a² + b²), without the squares. It is zero at the origin, as in PyTorch.
  const auto turn = [](auto& g, auto& side, auto& other) {
    const Tensor length = hypot(side, other), divisor = where(length == 0, 1, length);
    return g * (side / divisor) / divisor;
  };
  return record("atan2", map("atan2", fn::Atan2(), a, b))
      .wrt(a, turn, b, a)
      .wrt(b, [turn](auto& g, auto& a, auto& b) { return -turn(g, a, b); }, a, b);
}

/// The length of the vector (`x`, `y`), without overflow on the way.
/// @op method inplace flow=elementwise
Tensor hypot(const Operand& x, const Operand& y) {
  const auto [a, b] = operands("hypot", x, y, Kind::Float);
  const auto cosine = [](auto& g, auto& side, auto& other) {
    const Tensor length = hypot(side, other);
    return g * (side / where(length == 0, 1, length));
  };
  return record("hypot", map("hypot", fn::Hypot(), a, b)).wrt(a, cosine, a, b).wrt(b, cosine, b, a);
}

/// log(exp(x) + exp(y)), without overflow on the way.
/// @op method flow=elementwise
Tensor logaddexp(const Operand& x, const Operand& y) {
  const auto [a, b] = operands("logaddexp", x, y, Kind::Float);
  const auto weight = [](auto& g, auto& mine, auto& other) {
    // Two equal infinities have no difference to take.
    return g * sigmoid(where((mine == other) & (abs(detach(mine)) == HUGE_VAL), 0, mine - other));
  };
  return record("logaddexp", map("logaddexp", fn::LogAddExp(), a, b))
      .wrt(a, weight, a, b)
      .wrt(b, weight, b, a);
}

}  // namespace sampan
