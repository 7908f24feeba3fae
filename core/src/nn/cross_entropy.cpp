// The losses of multi-class classification.
#include "nn/loss.h"

namespace sampan {
namespace {

/// Class numbers, shaped as the scores are but with one element along the axis of classes.
struct Classes {
  /// 0 stands in for an ignored label.
  Tensor index;
  /// False for an ignored label.
  Tensor counted;
};

int64_t class_axis(std::string_view op, const Tensor& scores, int64_t axis) {
  require(floats(op, scores).ndim() > 0, op, "the input needs an axis of classes, got a 0-D one");
  return resolve_axis(op, axis, scores.ndim());
}

/// Throws `E` for a label that is neither a class nor `ignore_index`.
template <class E>
Classes classes_of(std::string_view op, const Tensor& label, const Tensor& scores, int64_t axis,
                   int64_t ignore_index) {
  Shape column = scores.shape(), plain = column;
  column[axis] = 1;
  plain.erase(plain.begin() + axis);
  require(label.shape() == plain || label.shape() == column, op, "an input of shape ",
          scores.shape(), " needs class numbers of shape ", plain, " or ", column, ", got ",
          label.shape(), label.shape() == scores.shape() ? "; probabilities need soft_label" : "");
  const Tensor numbers = reshape_exactly(astype(detach(label), DType::Int64), column);
  if (is_inexact(label.dtype())) {
    expect_within(frac(detach(label)), 0, 0, [op = std::string(op)](Scalar) {
      fail(op, "class numbers must be whole; probabilities need soft_label");
    });
  }
  const Tensor counted = numbers != ignore_index, index = where(counted, numbers, 0);
  const int64_t last = scores.shape(axis) - 1;
  expect_within(index, 0, last, [=, op = std::string(op)](Scalar label) {
    fail<E>(op, "a label must be from 0 to ", last, " or the ignore_index ", ignore_index, ", got ",
            label.integer());
  });
  return {index, counted};
}

/// The weight of each class, laid along `axis` of the scores.
Tensor class_weights(std::string_view op, const Tensor& weight, const Tensor& scores,
                     int64_t axis) {
  require(
      weight.size() == scores.shape(axis) && weight.ndim() > 0 && weight.shape(-1) == weight.size(),
      op, "weight needs one element for each of ", scores.shape(axis), " classes, got the shape ",
      weight.shape());
  return along_axis(flatten(widened(weight)), axis, scores.ndim());
}

/// A loss for each item, and how much the item counts in a mean.
struct Items {
  Tensor losses, shares;

  /// If no item counts, the mean is zero; if there is none at all, it is NaN.
  Tensor reduced(std::string_view op, const std::string& reduction) const {
    if (reduction != "mean" || losses.size() == 0) return reduce_loss(op, losses, reduction);
    const Tensor total = sum(shares, {}, losses.dtype());
    return sum(losses) / where(total == 0, 1, total);
  }
};

/// The items whose labels have the logarithms of probability `picked`.
Items hard_items(const Tensor& picked, const Classes& classes, const Tensor& weights,
                 int64_t axis) {
  const Tensor losses = where(classes.counted, -picked, 0);
  if (!weights.defined()) return {losses, classes.counted};
  const Tensor shares = where(classes.counted, gather_along(weights, classes.index, axis), 0);
  return {weighted(losses, shares), shares};
}

/// An item's weight is that of the classes, mixed as its `target` mixes them.
Items soft_items(const Tensor& log_p, const Tensor& target, const Tensor& weights, int64_t axis) {
  const Tensor losses = -sum(gated(log_p, target), axis, {}, true);
  if (!weights.defined()) return {losses, ones_like(losses)};
  const Tensor shares = sum(target * weights, axis, {}, true);
  return {weighted(losses, shares), shares};
}

/// True at each item's class along `axis`.
Tensor marks(const Classes& classes, const Tensor& scores, int64_t axis) {
  return classes.index == along_axis(arange(scores.shape(axis)), axis, scores.ndim());
}

/// The dtype of a loss, which a wider `weight` raises.
DType loss_dtype(const Tensor& input, const Tensor& weight) {
  return weight.defined() ? promote_types(input.dtype(), weight.dtype()) : input.dtype();
}

}  // namespace

/// `label` with the share `epsilon` spread over its last axis, evenly or as `prior_dist` is.
/// @op widens in=nn.functional
Tensor label_smooth(const Tensor& label, const Tensor& prior_dist /* = {} */,
                    double epsilon /* = 0.1 */) {
  constexpr std::string_view op = "label_smooth";
  require(0 <= epsilon && epsilon <= 1, op, "epsilon must be from 0 to 1, got ", epsilon);
  const int64_t axis = class_axis(op, label, -1);
  if (!prior_dist.defined())
    return scale(label, 1 - epsilon, epsilon / static_cast<double>(label.shape(axis)));
  require(prior_dist.size() == label.shape(axis), op, "prior_dist needs one element for each of ",
          label.shape(axis), " classes, got the shape ", prior_dist.shape());
  return label * (1 - epsilon) + flatten(prior_dist) * epsilon;
}

/// Minus the logarithm of the probability that the softmax of `input` along `axis` gives to
/// `label`. That holds class numbers, or probabilities with `soft_label`. A mean leaves ignored
/// labels out.
/// @layer CrossEntropyLoss
/// @op in=nn.functional
Tensor cross_entropy(const Tensor& input, const Tensor& label, const Tensor& weight /* = {} */,
                     int64_t ignore_index /* = -100 */, const std::string& reduction /* = "mean" */,
                     bool soft_label /* = false */, int64_t axis /* = -1 */,
                     bool use_softmax /* = true */, double label_smoothing /* = 0.0 */) {
  constexpr std::string_view op = "cross_entropy";
  axis = class_axis(op, input, axis);
  require(0 <= label_smoothing && label_smoothing <= 1, op,
          "label_smoothing must be from 0 to 1, got ", label_smoothing);
  const Tensor x = widened(input), scores = use_softmax ? log_softmax(x, axis) : x;
  const Tensor weights = weight.defined() ? class_weights(op, weight, x, axis) : Tensor();
  const bool smoothed = label_smoothing > 0;
  const auto against = [&](const Tensor& target) {
    // A probability that is not asked for may be zero, where the logarithm has no gradient.
    const Tensor log_p = use_softmax ? scores : log(where((target == 0) & (x == 0), 1, x));
    return soft_items(log_p, target, weights, axis);
  };
  const auto smooth = [&](const Tensor& target) {
    if (!smoothed) return target;
    return scale(target, 1 - label_smoothing, label_smoothing / static_cast<double>(x.shape(axis)));
  };

  Items items;
  if (smoothed ? label.shape() == x.shape() : soft_label) {
    check_alike(op, input, smoothed ? astype(label, input.dtype()) : label);
    require(ignore_index < 0, op, "soft labels cannot be ignored, got the ignore_index ",
            ignore_index);
    items = against(smooth(astype(label, x.dtype())));
  } else if (const Classes classes = classes_of<IndexError>(op, label, x, axis, ignore_index);
             smoothed) {
    items = against(where(classes.counted, smooth(astype(marks(classes, x, axis), x.dtype())), 0));
    items.shares = where(classes.counted, items.shares, 0);
  } else {
    const Tensor picked = gather_along(scores, classes.index, axis);
    items = hard_items(use_softmax ? picked : log(where(classes.counted, picked, 1)), classes,
                       weights, axis);
    if (reduction == "none" && label.ndim() < x.ndim()) items.losses = squeeze(items.losses, axis);
  }
  return astype(items.reduced(op, reduction), loss_dtype(input, weight));
}

/// Each item's `cross_entropy`, with one element left along `axis`, and the softmax too if
/// `return_softmax` is set. It is always computed in the stable way.
/// @op in=nn.functional
OneOrMore softmax_with_cross_entropy(const Tensor& logits, const Tensor& label,
                                     bool soft_label /* = false */,
                                     int64_t ignore_index /* = -100 */,
                                     bool numeric_stable_mode /* = true */,
                                     bool return_softmax /* = false */, int64_t axis /* = -1 */) {
  static_cast<void>(numeric_stable_mode);
  const Tensor losses = cross_entropy(logits, label, {}, ignore_index, "none", soft_label, axis);
  const Tensor column = losses.ndim() < logits.ndim() ? unsqueeze(losses, axis) : losses;
  if (!return_softmax) return column;
  return Values{column, softmax(logits, axis)};
}

/// Minus the element of `input` that `label` picks along axis 1. With `log_softmax` before it, this
/// is `cross_entropy`.
/// @layer NLLLoss private
/// @op in=nn.functional
Tensor nll_loss(const Tensor& input, const Tensor& label, const Tensor& weight /* = {} */,
                int64_t ignore_index /* = -100 */, const std::string& reduction /* = "mean" */) {
  constexpr std::string_view op = "nll_loss";
  require(input.ndim() >= 2, op, "the input must have the shape [N, C, ...], got ", input.shape());
  require(is_integer(label), op, "the label must be of an integer dtype, got ", label.dtype());
  const Tensor x = widened(floats(op, input));
  const Classes classes = classes_of<ValueError>(op, label, x, 1, ignore_index);
  Items items = hard_items(gather_along(x, classes.index, 1), classes,
                           weight.defined() ? class_weights(op, weight, x, 1) : Tensor(), 1);
  if (reduction == "none") items.losses = squeeze(items.losses, 1);
  return astype(items.reduced(op, reduction), loss_dtype(input, weight));
}

}  // namespace sampan
