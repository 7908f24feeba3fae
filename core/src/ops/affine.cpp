// Scaling, shifting and blending.
#include <cmath>
#include <numbers>

#include "ops/precision.h"

namespace sampan {
namespace {

Tensor activate(const Tensor& x, const std::string& act) {
  if (act == "relu") return relu(x);
  if (act == "sigmoid") return sigmoid(x);
  if (act == "softmax") return softmax(x);
  if (act == "tanh") return tanh(x);
  require(act.empty(), "scale", R"(act must be "relu", "sigmoid", "softmax" or "tanh", got ")", act,
          "\"");
  return x;
}

}  // namespace

/// `x * scale + bias`, or `(x + bias) * scale`, in the dtype of `x`, and then the activation `act`.
/// @op method inplace flow=elementwise
Tensor scale(const Tensor& x, const Operand& scale /* = 1.0 */, Scalar bias /* = 0.0 */,
             bool bias_after_scale /* = true */, const std::string& act /* = {} */) {
  const bool is_real =
      !scale.is_tensor() && std::max(scale.number().kind(), bias.kind()) != Kind::Complex;
  if (is_real && bias_after_scale && is_floating_point(x)) {
    const double times = scale.number().real();
    const Tensor y = map("scale", fn::Affine{times, bias.real()}, x);
    return activate(record("scale", y).wrt(x, [=](auto& g) { return g * times; }), act);
  }
  const auto is_whole = [](const Operand& number) {
    return number.is_tensor() ? !is_inexact(number.tensor().dtype())
                              : number.number().real() == std::trunc(number.number().real());
  };
  // Integers times a fraction are cut off afterwards, where Paddle cuts off the fraction.
  const DType wide = is_inexact(x.dtype())               ? without_half(x.dtype())
                     : is_whole(scale) && is_whole(bias) ? DType::Int64
                                                         : DType::Float64;
  const Tensor factor = as_dtype(scale, wide), shift = as_dtype(bias, wide);
  require(factor.size() == 1, "scale", "scale must have one element, got the shape ",
          factor.shape());
  const Tensor in = astype(x, wide), times = reshape_exactly(factor, {});
  return activate(astype(bias_after_scale ? in * times + shift : (in + shift) * times, x.dtype()),
                  act);
}

/// `scale_b * tanh(scale_a * x)`.
/// @op method widens
Tensor stanh(const Tensor& x, double scale_a /* = 0.67 */, double scale_b /* = 1.7159 */) {
  return scale_b * tanh(scale_a * x);
}

/// The point that lies `weight` of the way from `x` to `y`.
/// @op method inplace widens flow=elementwise
Tensor lerp(const Tensor& x, const Tensor& y, const Operand& weight) {
  if (!weight.is_tensor() && weight.number().kind() != Kind::Complex && is_floating_point(x) &&
      x.dtype() == y.dtype()) {
    const double share = weight.number().real();
    return record("lerp", map("lerp", fn::Lerp{share}, x, y))
        .wrt(x, [=](auto& g) { return g * (1 - share); })
        .wrt(y, [=](auto& g) { return g * share; });
  }
  const Tensor gap = inexact(for_totals(y) - for_totals(x)), share = as_dtype(weight, gap.dtype());
  // Starting from the nearer end makes both ends exact.
  return where(abs(share) < 0.5, inexact(x) + share * gap, inexact(y) - gap * (1 - share));
}

/// Angles in degrees, turned into radians.
/// @op method flow=elementwise
Tensor deg2rad(const Tensor& x) { return x * (std::numbers::pi / 180); }

/// Angles in radians, turned into degrees.
/// @op method flow=elementwise
Tensor rad2deg(const Tensor& x) { return x * (180 / std::numbers::pi); }

/// Adds `value` in place to a tensor of one element, and gives that tensor.
/// @op method
Tensor increment(const Tensor& x, Scalar value /* = 1.0 */) {
  require(x.size() == 1, "increment", "x must have one element, got the shape ", x.shape());
  store("increment", x, astype(x + as_dtype(value, without_half(x.dtype())), x.dtype()));
  return x;
}

/// The elementwise sum of tensors of one shape and dtype.
/// @op widens
Tensor add_n(const Tensors& inputs) {
  require(!inputs.empty(), "add_n", "there must be at least one tensor");
  Tensor total;
  for (const Tensor& term : inputs) {
    require(term.shape() == inputs[0].shape(), "add_n", "shapes must agree, got ",
            inputs[0].shape(), " and ", term.shape());
    require(term.dtype() == inputs[0].dtype(), "add_n", "dtypes must agree, got ",
            inputs[0].dtype(), " and ", term.dtype());
    total = total.defined() ? total + term : term;
  }
  return inputs.size() == 1 ? clone(total) : total;
}

}  // namespace sampan
