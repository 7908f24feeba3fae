// The values from which parameters start. After the same seed they are those of Paddle.
#include <cmath>
#include <numbers>

#include "nn/spatial.h"
#include "ops/random.h"

namespace sampan {
namespace {

struct Fans {
  double in = 1, out = 1;
};

/// A kernel is [out, in, window…], and so is a matrix of PyTorch. One of Paddle is [in, out].
Fans fans_of(const Shape& shape) {
  if (shape.empty()) return {};
  const auto size = [&](size_t axis) { return static_cast<double>(shape[axis]); };
  if (shape.size() <= (in_pytorch() ? 1 : 2)) return {size(0), size(shape.size() - 1)};
  double window = 1;
  for (size_t axis = 2; axis < shape.size(); ++axis) window *= size(axis);
  return {size(1) * window, size(0) * window};
}

/// Draws around 0 whose variance is `gain`² / `fan`.
Tensor scaled_to(std::string_view op, const Tensor& like, bool evenly, double gain, double fan) {
  check_float(op, like);
  require(fan > 0 || like.size() == 0, op, "the fan must be positive, got ", fan);
  if (!evenly) return normal_(zeros_like(like), 0, gain / std::sqrt(fan));
  const double bound = gain * std::sqrt(3 / fan);
  return uniform(like.shape(), like.dtype(), -bound, bound);
}

}  // namespace

/// The factor on the spread of weights that makes up for `nonlinearity`. `param` is the slope of
/// leaky_relu.
/// @op state internal
double calculate_gain(const std::string& nonlinearity, std::optional<double> param /* = {} */) {
  if (nonlinearity == "tanh") return 5.0 / 3;
  if (nonlinearity == "relu") return std::numbers::sqrt2;
  if (nonlinearity == "selu") return 0.75;
  if (nonlinearity == "leaky_relu") return std::sqrt(2 / (1 + std::pow(param.value_or(0.01), 2)));
  bool neutral = nonlinearity == "linear" || nonlinearity == "sigmoid";
  for (const std::string rank : {"1d", "2d", "3d"}) {
    neutral |= nonlinearity == "conv" + rank || nonlinearity == "conv" + rank + "_transpose" ||
               nonlinearity == "conv_transpose" + rank;
  }
  require(neutral, "calculate_gain",
          "nonlinearity must be linear, sigmoid, tanh, relu, leaky_relu, selu or a convolution, "
          "got ",
          nonlinearity);
  return 1;
}

/// Weights like `like` with the variance of Glorot and Bengio, uniform or normal.
/// @op state internal
Tensor xavier_weights(const Tensor& like, bool evenly, std::optional<double> fan_in /* = {} */,
                      std::optional<double> fan_out /* = {} */, double gain /* = 1.0 */) {
  const Fans fans = fans_of(like.shape());
  const double mean_fan = (fan_in.value_or(fans.in) + fan_out.value_or(fans.out)) / 2;
  return scaled_to("Xavier", like, evenly, gain, mean_fan);
}

/// Weights like `like` with the variance of He and others, which holds in the forward pass or,
/// with `by_fan_out`, in the backward one.
/// @op state internal
Tensor kaiming_weights(const Tensor& like, bool evenly, std::optional<double> fan /* = {} */,
                       bool by_fan_out /* = false */, double gain /* = 1.0 */) {
  const Fans fans = fans_of(like.shape());
  return scaled_to("Kaiming", like, evenly, gain, fan.value_or(by_fan_out ? fans.out : fans.in));
}

/// Weights like `like` from the part of a normal distribution between `a` and `b`.
/// @op state internal
Tensor truncated_normal_weights(const Tensor& like, double mean, double std, double a, double b) {
  check_float("TruncatedNormal", like);
  require(std >= 0 && a <= b, "TruncatedNormal", "std must be at least 0 and a at most b, got std ",
          std, ", a ", a, " and b ", b);
  for (double* parameter : {&mean, &std, &a, &b}) *parameter = as_drawn(*parameter);
  const double spread = std * std::numbers::sqrt2;
  const double low = std::erf((a - mean) / spread), high = std::erf((b - mean) / spread);
  // Where 30% of all draws fit, PyTorch draws again for those that do not.
  if (in_pytorch() && high - low > 0.6) {
    Tensor drawn = full_like(like, NAN);
    for (Tensor fits; !item(all(fits = (drawn >= a) & (drawn <= b))).integer();)
      drawn = where(fits, drawn, normal_(zeros_like(like), mean, std));
    return drawn;
  }
  const Tensor units = astype(rand(like.shape(), compute_dtype(like.dtype())), DType::Float64);
  if (std == 0) return full_like(like, std::clamp(mean, a, b));
  return astype(clip(erfinv(units * (high - low) + low) * spread + mean, a, b), like.dtype());
}

/// Weights like `like` that, with all axes but the first merged, have orthogonal rows or columns
/// of the length `gain`.
/// @op state internal
Tensor orthogonal_weights(const Tensor& like, double gain) {
  check_float("Orthogonal", like);
  require<AssertionError>(like.ndim() >= 2, "Orthogonal",
                          "the weight must have at least 2 axes, got ", like.shape());
  if (like.size() == 0) return zeros_like(like);
  const int64_t rows = like.shape(0), columns = like.size() / rows;
  const bool turns = rows < columns && !in_pytorch();
  const Tensor drawn =
      randn({turns ? columns : rows, turns ? rows : columns}, compute_dtype(like.dtype()));
  const auto [q, r] = qr(drawn.shape(0) < drawn.shape(1) ? matrix_transpose(drawn) : drawn);
  // With these signs, no orthogonal matrix is likelier than another.
  const Tensor tall = q * sign(diagonal(r)) * gain;
  const Tensor matrix = rows < columns ? contiguous(matrix_transpose(tall)) : tall;
  return astype(reshape_exactly(matrix, like.shape()), like.dtype());
}

/// A kernel like `like` with which a convolution in `groups` hands on its input unchanged.
/// @op state internal
Tensor dirac_weights(const Tensor& like, int64_t groups) {
  const Shape& shape = like.shape();
  require<AssertionError>(like.ndim() >= 3 && like.ndim() <= 5, "Dirac",
                          "the kernel must have 3 to 5 axes, got ", shape);
  require<AssertionError>(groups > 0 && shape[0] % groups == 0, "Dirac",
                          "groups must divide the output channels, got ", groups, " and ", shape);
  const auto positions = [&](int64_t axis) {
    return along_axis(arange(shape[axis]), axis, like.ndim());
  };
  Tensor ones = remainder(positions(0), std::max<int64_t>(shape[0] / groups, 1)) == positions(1);
  for (int64_t axis = 2; axis < like.ndim(); ++axis)
    ones = ones & (positions(axis) == shape[axis] / 2);
  return astype(ones, like.dtype());
}

/// A kernel like `like` with which a transposed convolution enlarges an image smoothly.
/// @op state internal
Tensor bilinear_weights(const Tensor& like) {
  const Shape& shape = like.shape();
  require(like.ndim() == 4 && shape[2] == shape[3], "Bilinear",
          "the kernel must have 4 axes, of which the last two are equal, got ", shape);
  const auto side = static_cast<double>(shape[3]);
  const double half = std::ceil(side / 2), centre = 1 - (1 + std::fmod(half, 2)) / (2 * half);
  const auto tent = [&](const Tensor& at) { return 1 - abs(at / half - centre); };
  const Tensor columns = astype(arange(shape[3]), DType::Float64);
  // Paddle does not round a position down to its row, so its rows slant.
  const Tensor rows = unsqueeze(columns, 1) + columns / side;
  return cast(broadcast("Bilinear", astype(tent(rows) * tent(columns), DType::Float32), shape),
              like.dtype());
}

}  // namespace sampan
