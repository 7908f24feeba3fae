// The losses of binary classification.
#include "nn/loss.h"

namespace sampan {
namespace {

/// The cross entropy of each `label` with the sigmoid of its logit.
Tensor logistic(const Tensor& logit, const Tensor& label, const Tensor& pos_weight = {}) {
  return weighted(gated(logaddexp(-logit, 0), label), pos_weight) +
         gated(logaddexp(logit, 0), 1 - label);
}

/// `logistic`, but as in Paddle zero for the label -100, whose logit may be anything.
Tensor logistic_unless_ignored(const Tensor& logit, const Tensor& label,
                               const Tensor& pos_weight = {}) {
  const Tensor ignored = label == -100;
  return where(ignored, 0, logistic(where(ignored, 0, logit), label, pos_weight));
}

/// The logarithms of a probability and of its complement, each at least -100.
std::pair<Tensor, Tensor> bounded_logs(const Tensor& p) {
  return {maximum(log(p), -100), maximum(log1p(-p), -100)};
}

}  // namespace

/// The cross entropy of `label` with the probabilities `input`. Each term is at most 100.
/// @layer BCELoss
/// @op widens in=nn.functional
Tensor binary_cross_entropy(const Tensor& input, const Tensor& label,
                            const Tensor& weight /* = {} */,
                            const std::string& reduction /* = "mean" */) {
  constexpr std::string_view op = "binary_cross_entropy";
  check_alike(op, input, label);
  const Tensor p = widened(input), y = widened(label);
  expect_within(p, 0, 1, [op](Scalar found) {
    fail(op, "the input must hold probabilities, from 0 to 1, got ", found.real());
  });
  const auto [yes, no] = bounded_logs(detach(p));
  const auto by_input = [](auto& g, auto& p, auto& y) {
    return g * (p - y) / maximum(p * (1 - p), 1e-12);
  };
  const auto by_label = [](auto& g, auto& p) {
    const auto [yes, no] = bounded_logs(p);
    return g * (no - yes);
  };
  const Tensor losses =
      record(op, (detach(y) - 1) * no - detach(y) * yes).wrt(p, by_input, p, y).wrt(y, by_label, p);
  return reduce_loss(op, weighted(narrowed(losses, input), weight), reduction);
}

/// `binary_cross_entropy` of the sigmoid of `logit`, without its rounding. `pos_weight` scales the
/// term of the positive labels.
/// @layer BCEWithLogitsLoss
/// @op widens in=nn.functional
Tensor binary_cross_entropy_with_logits(const Tensor& logit, const Tensor& label,
                                        const Tensor& weight /* = {} */,
                                        const std::string& reduction /* = "mean" */,
                                        const Tensor& pos_weight /* = {} */) {
  constexpr std::string_view op = "binary_cross_entropy_with_logits";
  check_alike(op, logit, label);
  const Tensor losses = logistic_unless_ignored(logit, label, pos_weight);
  return reduce_loss(op, weighted(losses, weight), reduction);
}

/// Each item's `binary_cross_entropy`, with `epsilon` added inside the logarithms.
/// @op widens in=nn.functional
Tensor log_loss(const Tensor& input, const Tensor& label, double epsilon /* = 1e-4 */) {
  check_alike("log_loss", input, label);
  require(input.ndim() == 2 && input.shape(1) == 1, "log_loss",
          "the input must be a column, got the shape ", input.shape());
  return (label - 1) * log(1 - input + epsilon) - label * log(input + epsilon);
}

/// The cross entropy of logits, times the chance of a wrong answer to the power `gamma`. `alpha` is
/// the weight of the positive labels, and 1 - alpha that of the others.
/// @op widens in=nn.functional
Tensor sigmoid_focal_loss(const Tensor& logit, const Tensor& label,
                          const Tensor& normalizer /* = {} */, double alpha /* = 0.25 */,
                          double gamma /* = 2.0 */, const std::string& reduction /* = "sum" */) {
  constexpr std::string_view op = "sigmoid_focal_loss";
  check_alike(op, logit, label);
  require(!normalizer.defined() || normalizer.ndim() <= 1, op,
          "normalizer must have at most one axis");
  const Tensor x = where(label == -100, 0, logit);
  const Tensor wrong = sigmoid(-x) * label + sigmoid(x) * (1 - label);
  const Tensor balance = alpha * label + (1 - alpha) * (1 - label);
  const Tensor losses = logistic_unless_ignored(x, label) * balance *
                        (gamma == 0 ? ones_like(x) : power(wrong, gamma));
  return reduce_loss(op, normalizer.defined() ? losses / normalizer : losses, reduction);
}

/// log(1 + exp(-label * input)), for labels of 1 and -1.
/// @layer SoftMarginLoss
/// @op widens in=nn.functional
Tensor soft_margin_loss(const Tensor& input, const Tensor& label,
                        const std::string& reduction /* = "mean" */) {
  constexpr std::string_view op = "soft_margin_loss";
  check_same_shape(op, floats(op, input), label);
  return reduce_loss(op, logaddexp(-astype(label, input.dtype()) * input, 0), reduction);
}

/// The cross entropy of logits, averaged over the last axis, where an item may have many classes.
/// @layer MultiLabelSoftMarginLoss
/// @op widens in=nn.functional
Tensor multi_label_soft_margin_loss(const Tensor& input, const Tensor& label,
                                    const Tensor& weight /* = {} */,
                                    const std::string& reduction /* = "mean" */) {
  constexpr std::string_view op = "multi_label_soft_margin_loss";
  check_same_shape(op, floats(op, input), label);
  const Tensor losses = weighted(logistic(input, astype(label, input.dtype())), weight);
  return reduce_loss(op, mean(losses, -1), reduction);
}

}  // namespace sampan
