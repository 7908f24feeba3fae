// The losses that ask for one score or distance to beat another by a margin.
#include "nn/loss.h"

namespace sampan {
namespace {

/// `alike` where the label is 1, `unlike` where it is -1, and zero for any other label.
Tensor by_sign(const Tensor& label, const Tensor& alike, const Tensor& unlike) {
  return where(label == 1, alike, where(label == -1, unlike, 0));
}

using Distance = std::function<Tensor(const Tensor&, const Tensor&)>;

Tensor triplet_losses(std::string_view op, const Distance& distance, const Tensor& anchor,
                      const Tensor& positive, const Tensor& negative, double margin, bool swap) {
  require(margin >= 0, op, "margin must not be negative, got ", margin);
  check_same_shape(op, anchor, positive);
  check_same_shape(op, anchor, negative);
  const Tensor near = distance(anchor, positive), far = distance(anchor, negative);
  return relu(near - (swap ? minimum(far, distance(positive, negative)) : far) + margin);
}

void check_scores(std::string_view op, const Tensor& input, const Tensor& label) {
  require(floats(op, input).ndim() == 2 && label.ndim() > 0 && label.shape(0) == input.shape(0), op,
          "the input must have the shape [N, C] and the label N rows, got ", input.shape(), " and ",
          label.shape());
}

}  // namespace

/// How far `input` is from beating `other` by `margin` where `label` is 1, or the reverse at -1.
/// @layer MarginRankingLoss
/// @op widens in=nn.functional
Tensor margin_ranking_loss(const Tensor& input, const Tensor& other, const Tensor& label,
                           double margin /* = 0.0 */, const std::string& reduction /* = "mean" */) {
  return reduce_loss("margin_ranking_loss", relu((other - input) * label + margin), reduction);
}

/// The distance `input` where `label` is 1, and what it lacks of `margin` where `label` is -1.
/// @layer HingeEmbeddingLoss
/// @op widens in=nn.functional
Tensor hinge_embedding_loss(const Tensor& input, const Tensor& label, double margin /* = 1.0 */,
                            const std::string& reduction /* = "mean" */) {
  constexpr std::string_view op = "hinge_embedding_loss";
  return reduce_loss(op, by_sign(label, floats(op, input), relu(margin - input)), reduction);
}

/// One less the cosine of two vectors where `label` is 1, and its excess over `margin` at -1.
/// @layer CosineEmbeddingLoss
/// @op widens in=nn.functional
Tensor cosine_embedding_loss(const Tensor& input1, const Tensor& input2, const Tensor& label,
                             double margin /* = 0.0 */,
                             const std::string& reduction /* = "mean" */) {
  constexpr std::string_view op = "cosine_embedding_loss";
  check_same_shape(op, input1, input2);
  require(is_floating_point(input1) && input1.ndim() <= 2 && label.ndim() == 1, op,
          "the inputs must be float vectors or matrices, and the label a vector, got ",
          input1.dtype(), " ", input1.shape(), " and ", label.shape());
  const auto length = [](const Tensor& x) { return sqrt(sum(square(x), -1) + 1e-11); };
  const Tensor cosine = sum(input1 * input2, -1) / (length(input1) * length(input2));
  return reduce_loss(op, by_sign(label, 1 - cosine, relu(cosine - margin)), reduction);
}

/// How far `positive` is from being nearer to `input` than `negative` is, by `margin`. With `swap`,
/// `negative` must be as far from `positive` too.
/// @layer TripletMarginLoss
/// @op widens in=nn.functional
Tensor triplet_margin_loss(const Tensor& input, const Tensor& positive, const Tensor& negative,
                           double margin /* = 1.0 */, double p /* = 2.0 */,
                           double epsilon /* = 1e-6 */, bool swap /* = false */,
                           const std::string& reduction /* = "mean" */) {
  constexpr std::string_view op = "triplet_margin_loss";
  const auto distance = [=](auto& x, auto& y) { return pairwise_distance(x, y, p, epsilon); };
  return reduce_loss(op, triplet_losses(op, distance, input, positive, negative, margin, swap),
                     reduction);
}

/// `triplet_margin_loss` under any `distance_function` of two tensors.
/// @layer TripletMarginWithDistanceLoss
/// @op in=nn.functional
Tensor triplet_margin_with_distance_loss(const Tensor& input, const Tensor& positive,
                                         const Tensor& negative,
                                         const Callback& distance_function /* = {} */,
                                         double margin /* = 1.0 */, bool swap /* = false */,
                                         const std::string& reduction /* = "mean" */) {
  constexpr std::string_view op = "triplet_margin_with_distance_loss";
  if (!distance_function) {
    return call_widened(triplet_margin_loss, input, positive, negative, margin, 2.0, 1e-6, swap,
                        reduction);
  }
  const auto distance = [&](const Tensor& x, const Tensor& y) {
    const Value result = distance_function({x, y});
    const auto* found = result.as<Tensor>();
    require<TypeError>(found != nullptr, op, "distance_function must return a tensor, got ",
                       describe(result));
    require(item(any(*found < 0)).integer() == 0, op, "a distance must not be negative");
    return *found;
  };
  return reduce_loss(op, triplet_losses(op, distance, input, positive, negative, margin, swap),
                     reduction);
}

/// How far the score of each item's class is from beating each other class by `margin`, to the
/// power `p`, summed and divided by the number of classes.
/// @layer MultiMarginLoss
/// @op widens in=nn.functional
Tensor multi_margin_loss(const Tensor& input, const Tensor& label, double p /* = 1.0 */,
                         double margin /* = 1.0 */, const Tensor& weight /* = {} */,
                         const std::string& reduction /* = "mean" */) {
  constexpr std::string_view op = "multi_margin_loss";
  check_scores(op, input, label);
  const int64_t classes = input.shape(1);
  const Tensor index = index_within(op, index_vector(op, label), 0, classes);
  const Tensor column = unsqueeze(index, 1);
  const Tensor gaps = relu(margin - gather_along(input, column, 1) + input);
  Tensor losses = mean(where(column == arange(classes), 0, pow(gaps, p)), 1);
  if (weight.defined()) {
    require(weight.size() == classes, op, "weight needs one element for each of ", classes,
            " classes, got the shape ", weight.shape());
    losses = losses * gather_along(flatten(weight), index, 0);
  }
  return reduce_loss(op, losses, reduction);
}

/// `multi_margin_loss` for items of several classes, which a row of `label` lists up to a -1.
/// @layer MultiLabelMarginLoss
/// @op widens in=nn.functional
Tensor multi_label_margin_loss(const Tensor& input, const Tensor& label,
                               const std::string& reduction /* = "mean" */) {
  constexpr std::string_view op = "multi_label_margin_loss";
  check_scores(op, input, label);
  require(label.ndim() == 2, op, "the label must be a matrix, got the shape ", label.shape());
  const int64_t classes = input.shape(1);
  const Tensor numbers = index_within(op, label, -1, classes);
  const Tensor listed = cumsum(astype(numbers < 0, DType::Int64), 1) == 0;
  const int64_t longest = item(sum(any(listed, 0))).integer();
  // The axes are item, listed class, and rival class.
  const Tensor counts = unsqueeze(narrow(listed, 1, 0, longest), 2);
  const Tensor own = where(counts, unsqueeze(narrow(numbers, 1, 0, longest), 2), 0);
  const Tensor rival = !any(counts & (own == arange(classes)), 1, true);
  const Tensor gaps = relu(1 - gather_along(unsqueeze(input, 2), own, 1) + unsqueeze(input, 1));
  return reduce_loss(op, sum(where(counts & rival, gaps, 0), {1, 2}) / classes, reduction);
}

/// Sohn's N-pair loss: each row of `anchor` should match the rows of `positive` with its label.
/// @op widens in=nn.functional
Tensor npair_loss(const Tensor& anchor, const Tensor& positive, const Tensor& labels,
                  double l2_reg /* = 0.002 */) {
  constexpr std::string_view op = "npair_loss";
  check_scores(op, anchor, labels);
  check_same_shape(op, anchor, positive);
  require(anchor.size() > 0 && labels.size() == anchor.shape(0), op,
          "each of one or more vectors needs one label, got the shapes ", anchor.shape(), " and ",
          labels.shape());
  const Tensor same = astype(reshape(labels, {-1, 1}) == flatten(labels), anchor.dtype());
  const Tensor matching = cross_entropy(matmul(anchor, positive, false, true),
                                        same / sum(same, 1, {}, true), {}, -100, "mean", true);
  return matching + mean(sum(square(anchor) + square(positive), 1)) * (l2_reg / 4);
}

}  // namespace sampan
