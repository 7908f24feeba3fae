// The losses of predicting a quantity or a distribution.
#include "nn/loss.h"

#include <numbers>

namespace sampan {

namespace {

/// `input - label`, which for narrow integers such as pixels is in int64.
Tensor error_of(const Tensor& input, const Tensor& label) {
  const auto wide = [](const Tensor& x) { return size_of(x.dtype()) < 4 ? for_totals(x) : x; };
  return wide(input) - wide(label);
}

}  // namespace

/// The squared difference of `input` and `label`, for each element.
/// @op widens in=nn.functional flow=elementwise
Tensor square_error_cost(const Tensor& input, const Tensor& label) {
  return square(error_of(input, label));
}

/// The squared difference of `input` and `label`: its mean, its sum, or each element's.
/// @layer MSELoss
/// @op widens in=nn.functional
Tensor mse_loss(const Tensor& input, const Tensor& label,
                const std::string& reduction /* = "mean" */) {
  const Tensor error = error_of(input, label);
  if (reduction == "mean" && is_floating_point(error) && error.size() > 4096) {
    const Tensor total = sum_of_products(error, error, all_axes(error.ndim()));
    if (!has_overflowed(total)) return reshape_exactly(total, {}) / error.size();
  }
  return reduce_loss("mse_loss", square(error), reduction);
}

/// The absolute difference of `input` and `label`.
/// @layer L1Loss
/// @op widens in=nn.functional
Tensor l1_loss(const Tensor& input, const Tensor& label,
               const std::string& reduction /* = "mean" */) {
  return reduce_loss("l1_loss", abs(error_of(input, label)), reduction);
}

/// Huber's loss: half the squared difference up to `delta`, and a straight line beyond. Without
/// `is_huber` it is divided by `delta`, so that the line's slope is 1.
/// @layer SmoothL1Loss
/// @op widens in=nn.functional
Tensor smooth_l1_loss(const Tensor& input, const Tensor& label,
                      const std::string& reduction /* = "mean" */, double delta /* = 1.0 */,
                      bool is_huber /* = true */) {
  constexpr std::string_view op = "smooth_l1_loss";
  check_alike(op, input, label);
  require(delta >= 0, op, "delta must not be negative, got ", delta);
  const Tensor error = input - label;
  if (!is_huber && delta == 0) return reduce_loss(op, abs(error), reduction);
  const auto rule = [=](auto& g, auto& error) { return g * clip(error, -delta, delta); };
  const Tensor losses = record(op, map(op, fn::Huber{delta}, error)).wrt(error, rule, error);
  return reduce_loss(op, is_huber ? losses : losses / delta, reduction);
}

/// label * (log(label) - input), where `input` holds logarithms of probabilities. The `reduction`
/// "batchmean" gives the Kullback-Leibler divergence of an average item.
/// @layer KLDivLoss
/// @op widens in=nn.functional
Tensor kl_div(const Tensor& input, const Tensor& label, const std::string& reduction /* = "mean" */,
              bool log_target /* = false */) {
  constexpr std::string_view op = "kl_div";
  check_same_shape(op, input, label);
  const auto [x, y] = promote(op, floats(op, input), floats(op, label));
  const Tensor losses =
      log_target ? gated(y - x, exp(y)) : gated(log(where(y > 0, y, 1)) - x, relu(y));
  if (reduction != "batchmean") return reduce_loss(op, losses, reduction);
  return x.ndim() == 0 ? losses : sum(losses) / x.shape(0);
}

/// Minus the log-likelihood of the counts in `label`, whose Poisson rates are `input`, or its
/// exponential with `log_input`. `full` adds Stirling's estimate of log(label!).
/// @layer PoissonNLLLoss private
/// @op widens in=nn.functional
Tensor poisson_nll_loss(const Tensor& input, const Tensor& label, bool log_input /* = true */,
                        bool full /* = false */, double epsilon /* = 1e-8 */,
                        const std::string& reduction /* = "mean" */) {
  constexpr std::string_view op = "poisson_nll_loss";
  check_same_shape(op, floats(op, input), label);
  require(epsilon > 0, op, "epsilon must be positive, got ", epsilon);
  Tensor losses =
      log_input ? exp(input) - weighted(input, label) : input - label * log(input + epsilon);
  if (full) {
    const Tensor large = label > 1, n = where(large, label, 1);
    losses = losses + where(large, n * log(n) - n + 0.5 * log(2 * std::numbers::pi * n), 0);
  }
  return reduce_loss(op, losses, reduction);
}

/// Minus the log-likelihood of `label` under normal distributions with the means `input`. `full`
/// adds the constant term. `variance` is raised to `epsilon`, and may be shared by the last axis.
/// @layer GaussianNLLLoss
/// @op widens in=nn.functional
Tensor gaussian_nll_loss(const Tensor& input, const Tensor& label, const Tensor& variance,
                         bool full /* = false */, double epsilon /* = 1e-6 */,
                         const std::string& reduction /* = "mean" */) {
  constexpr std::string_view op = "gaussian_nll_loss";
  const Tensor given = variance.ndim() < input.ndim() ? unsqueeze(variance, -1) : variance;
  Shape shared = input.shape();
  if (!shared.empty()) shared.back() = 1;
  require(given.shape() == input.shape() || given.shape() == shared, op, "a variance of shape ",
          variance.shape(), " does not fit an input of shape ", input.shape());
  require(item(any(floats(op, given) < 0)).integer() == 0, op, "variance must not be negative");
  // A variance that was raised keeps its gradient, or it could never grow again.
  const Tensor spread = record(op, maximum(detach(given), epsilon)).wrt(given, unchanged);
  const Tensor twice = log(spread) + square(floats(op, input) - label) / spread;
  return reduce_loss(op, 0.5 * (full ? twice + std::log(2 * std::numbers::pi) : twice), reduction);
}

/// One less the Dice overlap of the probabilities along the last axis of `input` with the class
/// numbers in `label`, whose last axis has size 1. It is the mean over the batch.
/// @op widens in=nn.functional
Tensor dice_loss(const Tensor& input, const Tensor& label, double epsilon /* = 1e-5 */) {
  constexpr std::string_view op = "dice_loss";
  require<AssertionError>(
      is_floating_point(input) && is_integer(label), op,
      "the input must be of a float dtype and the label of an integer one, got ", input.dtype(),
      " and ", label.dtype());
  Shape column = input.shape();
  if (!column.empty()) column.back() = 1;
  require<AssertionError>(input.ndim() >= 2 && label.shape() == column, op,
                          "the shapes must be [N, ..., C] and [N, ..., 1], got ", input.shape(),
                          " and ", label.shape());
  const Tensor x = flatten(input, 1);
  const Tensor marks = astype(flatten(one_hot(label, input.shape(-1)), 1), x.dtype());
  return mean(1 - 2 * sum(x * marks, 1) / (sum(x + marks, 1) + epsilon));
}

}  // namespace sampan
