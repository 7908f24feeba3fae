// The piecewise linear activations. NaN passes through each.
#include <cfloat>

#include "nn/gate.h"
#include "ops/random.h"

namespace sampan {
namespace {

/// `x` times the factor that `f` reads from `signal`. Being linear in `x`, it is its own gradient.
Tensor steered(std::string_view op, const fn::Binary& f, const Tensor& x, const Tensor& signal) {
  const auto rule = [op, f](auto& g, auto& signal) {
    return steered(op, f, rounded_like(g, signal), signal);
  };
  return record(op, map(op, f, x, signal)).keeping_halves(takes_halves(x)).wrt(x, rule, signal);
}

/// `f(x)`, which is within `bounds`, and between them has this slope. Unlike that of `clip`, the
/// gradient is zero on a bound.
Tensor bounded(std::string_view op, const Tensor& x, const fn::Unary& f, fn::Clamp bounds,
               double slope = 1) {
  const Tensor y = map(op, f, floats(op, x));
  const auto rule = [=](auto& g, auto& y) {
    const Tensor room = minimum(detach(y) - bounds.low, bounds.high - detach(y));
    return steered(op, fn::IfPositive(), slope == 1 ? g : g * slope, room);
  };
  return record(op, y).wrt(x, rule, y);
}

Tensor bounded(std::string_view op, const Tensor& x, fn::Clamp bounds) {
  return bounded(op, x, bounds, bounds);
}

/// `f(x)`, which is flat where `is_flat(x, edge)`, and elsewhere has the slope 1.
Tensor flat_in_part(std::string_view op, const fn::Unary& f, const Tensor& x, double edge,
                    Tensor (*is_flat)(const Tensor& x, double edge)) {
  const auto rule = [](auto& g, auto& flat) { return where(flat, 0, g); };
  const Tensor y = map(op, f, floats(op, x));
  return record(op, y).wrt(x, rule, tracks(x) ? is_flat(detach(x), edge) : Tensor());
}

Tensor with_slopes(const Tensor& x, const Tensor& slopes) {
  const auto by_x = [](auto& g, auto& x, auto& slopes) {
    return where(x > 0, g, gated(g, slopes));
  };
  const auto by_slopes = [](auto& g, auto& x) { return where(x > 0, 0, gated(x, g)); };
  return record("prelu", map("prelu", fn::Prelu(), x, slopes))
      .wrt(x, by_x, x, slopes)
      .wrt(slopes, by_slopes, x);
}

}  // namespace

/// Each element if it is positive, and zero if not.
/// @layer ReLU
/// @op inplace in=nn.functional flow=elementwise
Tensor relu(const Tensor& x) {
  const Tensor y = map("relu", fn::Relu(), x);
  const auto rule = [](auto& g, auto& y) {
    return steered("relu", fn::IfPositive(), rounded_like(g, y), y);
  };
  return record("relu", y).keeping_halves(takes_halves(y)).wrt(x, rule, y);
}

/// `relu`, but at most 6.
/// @layer ReLU6
/// @op in=nn.functional flow=elementwise
Tensor relu6(const Tensor& x) { return bounded("relu6", x, {0, 6}); }

/// Each element, times `negative_slope` if it is negative.
/// @layer LeakyReLU
/// @op inplace in=nn.functional flow=elementwise
Tensor leaky_relu(const Tensor& x, double negative_slope /* = 0.01 */) {
  // At 0 the gradient is 1 in Paddle and the slope in PyTorch, whose edge is the next number up.
  const double least = x.dtype() == DType::Float64 ? DBL_TRUE_MIN : FLT_TRUE_MIN;
  const fn::Leak leak{negative_slope, in_pytorch() ? least : 0};
  return steered("leaky_relu", leak, floats("leaky_relu", x), x);
}

/// `leaky_relu` with slopes that can be learnt: one for all elements, or one for each channel.
/// @layer PReLU(num_parameters, init, weight_attr, data_format)
///   start=prelu_weights weights=_weight:weight
/// @op in=nn.functional
Tensor prelu(const Tensor& x, const Tensor& weight, const std::string& data_format /* = "NCHW" */) {
  constexpr std::string_view op = "prelu";
  require<AssertionError>(weight.ndim() <= 1, op, "weight must be a vector, got the shape ",
                          weight.shape());
  require(floats(op, x).dtype() == weight.dtype(), op, "x and the weight must have one dtype, got ",
          x.dtype(), " and ", weight.dtype());
  if (weight.size() == 1) return with_slopes(x, reshape_exactly(weight, {}));

  const auto among = [&](std::initializer_list<std::string_view> formats) {
    return std::ranges::find(formats, data_format) != formats.end();
  };
  const bool last = among({"NLC", "NHWC", "NDHWC"});
  require(last || among({"NC", "NCL", "NCHW", "NCDHW"}), op,
          "data_format must be NC, NCL, NCHW, NCDHW, NLC, NHWC or NDHWC, got ", data_format);
  const int64_t axis = last ? x.ndim() - 1 : 1;
  require<AssertionError>(x.ndim() >= 2 && x.shape(axis) == weight.size(), op, weight.size(),
                          " slopes do not fit the channels of the shape ", x.shape(), " in ",
                          data_format);
  return with_slopes(x, along_axis(weight, axis, x.ndim()));
}

/// `leaky_relu` with a slope from `lower` to `upper`: drawn for each element in training, and
/// midway if not.
/// @layer RReLU
/// @op in=nn.functional
Tensor rrelu(const Tensor& x, double lower /* = 0.125 */, double upper /* = 0.3333333333333333 */,
             bool training /* = true */) {
  require(0 <= lower && lower <= upper && upper <= 1, "rrelu",
          "the slopes must satisfy 0 <= lower <= upper <= 1, got ", lower, " and ", upper);
  if (!training) return leaky_relu(floats("rrelu", x), (lower + upper) / 2);
  // Only a negative element takes a draw.
  const Tensor negative = floats("rrelu", x) < 0;
  const Tensor slopes = sample("rrelu", draw::Uniform{lower, upper},
                               {item(sum(negative)).integer()}, DType::Float32, backend_of(x));
  const Tensor wide = widened(x);
  return narrowed(wide * masked_scatter(ones_like(wide), negative, astype(slopes, wide.dtype())),
                  x);
}

/// Each element if it is above `threshold`, and `value` if not.
/// @layer ThresholdedReLU
/// @op inplace in=nn.functional
Tensor thresholded_relu(const Tensor& x, double threshold /* = 1.0 */, double value /* = 0.0 */) {
  return flat_in_part("thresholded_relu", fn::Threshold{threshold, value}, x, threshold,
                      [](auto& x, double edge) { return x <= edge; });
}

/// Each element brought within [min, max].
/// @layer Hardtanh
/// @op inplace widens in=nn.functional flow=elementwise
Tensor hardtanh(const Tensor& x, double min /* = -1.0 */, double max /* = 1.0 */) {
  require(min <= max, "hardtanh", "min must not exceed max, got ", min, " and ", max);
  return bounded("hardtanh", x, {min, max});
}

/// `slope` times `x` plus `offset`, brought within [0, 1].
/// @layer Hardsigmoid()
/// @op widens in=nn.functional flow=elementwise
Tensor hardsigmoid(const Tensor& x, double slope /* = 0.1666667 */, double offset /* = 0.5 */) {
  return bounded("hardsigmoid", x, fn::Affine{slope, offset, {0, 1}}, {0, 1}, slope);
}

/// x * relu6(x + 3) / 6.
/// @layer Hardswish
/// @op widens in=nn.functional flow=elementwise
Tensor hardswish(const Tensor& x) {
  constexpr std::string_view op = "hardswish";
  const auto rule = [](auto& g, auto& x) {
    return g * where(x <= -3, 0, where(x >= 3, 1, x / 3 + 0.5));
  };
  return record(op, map(op, fn::HardSwish(), floats(op, x))).wrt(x, rule, x);
}

/// Zero for each element that is nearer to zero than `threshold`, and the element for the others.
/// @layer Hardshrink
/// @op in=nn.functional flow=elementwise
Tensor hardshrink(const Tensor& x, double threshold /* = 0.5 */) {
  return flat_in_part("hardshrink", fn::Shrink{threshold, 0}, x, threshold,
                      [](auto& x, double edge) { return abs(x) < edge; });
}

/// Each element moved towards zero by `threshold`, but not past it.
/// @layer Softshrink
/// @op widens in=nn.functional flow=elementwise
Tensor softshrink(const Tensor& x, double threshold /* = 0.5 */) {
  require(threshold >= 0, "softshrink", "threshold must not be negative, got ", threshold);
  return flat_in_part("softshrink", fn::Shrink{threshold, threshold}, x, threshold,
                      [](auto& x, double edge) { return !(abs(x) > edge); });
}

/// The largest of each `groups` neighbouring channels of an image, whose channels are at `axis`.
/// @layer Maxout
/// @op in=nn.functional
Tensor maxout(const Tensor& x, int64_t groups, int64_t axis /* = 1 */) {
  constexpr std::string_view op = "maxout";
  require(floats(op, x).ndim() == 4, op, "x must have 4 axes, got the shape ", x.shape());
  require(axis == 1 || axis == 3 || axis == -1, op, "axis must be 1, 3 or -1, got ", axis);
  axis = resolve_axis(op, axis, 4);
  require(groups > 0 && x.shape(axis) % groups == 0, op, "groups must divide the ", x.shape(axis),
          " channels, got ", groups);
  Shape shape = x.shape();
  shape[axis] /= groups;
  shape.insert(shape.begin() + axis + 1, groups);
  const Tensor grouped = reshape_exactly(x, shape);
  if (!tracks(x)) return max(grouped, axis + 1);
  // On a tie the first takes the whole gradient, which `max` would give to each.
  return squeeze(gather_along(grouped, argmax(grouped, axis + 1, true), axis + 1), axis + 1);
}

}  // namespace sampan
