// Losses for very many classes, such as the words of a vocabulary.
#include <bit>
#include <set>

#include "nn/loss.h"

namespace sampan {
namespace {

/// One class number for each row of the matrix `input`, as a column.
Tensor label_column(std::string_view op, const Tensor& input, const Tensor& label,
                    int64_t classes) {
  require(floats(op, input).ndim() == 2 && label.size() == input.shape(0), op,
          "the input must be a matrix with one label for each row, got the shapes ", input.shape(),
          " and ", label.shape());
  return reshape_exactly(index_within(op, label, 0, classes), {label.size(), 1});
}

void check_one_process(std::string_view op, const Value& group) {
  const auto* flag = group.as<Scalar>();
  require<NotImplementedError>(flag ? flag->real() == 0 : group.as<None>() || group.as<Omitted>(),
                               op, "classes cannot be shared among a group of processes");
}

/// The logarithms of probabilities within a cluster, from its pair of weights.
Tensor cluster_log_softmax(std::string_view op, const Tensor& x, const Value& weights) {
  const auto* pair = weights.as<Values>();
  require(pair && pair->size() == 2 && (*pair)[0].as<Tensor>() && (*pair)[1].as<Tensor>(), op,
          "each of tail_weights must be a pair of tensors, got ", describe(weights));
  return log_softmax(linear(linear(x, *(*pair)[0].as<Tensor>()), *(*pair)[1].as<Tensor>()));
}

}  // namespace

/// The cost of the left and right turns down a binary tree to each label's leaf. The tree is
/// complete, unless `path_table` gives the nodes of each path, up to a negative one, and
/// `path_code` its turns.
/// @op widens in=nn.functional
Tensor hsigmoid_loss(const Tensor& input, const Tensor& label, int64_t num_classes,
                     const Tensor& weight, const Tensor& bias /* = {} */,
                     const Tensor& path_table /* = {} */, const Tensor& path_code /* = {} */,
                     bool is_sparse /* = false */) {
  static_cast<void>(is_sparse);  // It changes how a gradient is stored, and not its value.
  constexpr std::string_view op = "hsigmoid_loss";
  require(2 <= num_classes && num_classes <= INT32_MAX, op, "num_classes must be from 2 to ",
          INT32_MAX, ", got ", num_classes);
  require(path_table.defined() == path_code.defined(), op,
          "give both path_table and path_code, or neither");
  const Tensor column =
      label_column(op, input, label, path_table.defined() ? INT64_MAX : num_classes);
  Tensor nodes = path_table, turns = path_code;
  if (!path_table.defined()) {
    // In a heap's numbering from 1, the bits of a leaf's number are the turns that lead to it.
    const Tensor depths = arange(std::bit_width(static_cast<uint64_t>(num_classes - 1)));
    const Tensor ancestors = bitwise_right_shift(column + num_classes, depths);
    nodes = floor_divide(ancestors, 2) - 1;
    turns = ancestors % 2;
  }
  require(nodes.ndim() == 2 && nodes.shape(0) == input.shape(0) && nodes.shape() == turns.shape(),
          op, "path_table and path_code need a row for each item, got the shapes ", nodes.shape(),
          " and ", turns.shape());
  require(weight.ndim() == 2 && weight.shape(1) == input.shape(1), op, "weight needs rows of ",
          input.shape(1), " features, got the shape ", weight.shape());

  const Tensor on_path = cumsum(astype(nodes < 0, DType::Int64), 1) == 0;
  const Tensor rows = index_within(op, where(on_path, nodes, 0), 0, weight.shape(0));
  const auto picked = [&](const Tensor& table) { return index(table, {rows}); };
  Tensor logits = sum(picked(weight) * unsqueeze(input, 1), 2);
  if (bias.defined()) logits = logits + picked(flatten(bias));
  // As in Paddle, each place past the end of a path costs log(2), which no gradient sees.
  logits = where(on_path, logits, 0);
  return sum(logaddexp(where(turns != 0, -logits, logits), 0), 1, {}, true);
}

/// Each label's logarithm of probability, and minus their mean, under an adaptive softmax. Its head
/// scores the classes below cutoffs[0], and then a cluster for each two neighbouring `cutoffs`.
/// @op widens in=nn.functional
std::tuple<Tensor, Tensor> adaptive_log_softmax_with_loss(const Tensor& input, const Tensor& label,
                                                          const Tensor& head_weight,
                                                          const Values& tail_weights,
                                                          const Ints& cutoffs,
                                                          const Tensor& head_bias /* = {} */) {
  constexpr std::string_view op = "adaptive_log_softmax_with_loss";
  require(!cutoffs.empty() && cutoffs[0] >= 0 && std::ranges::is_sorted(cutoffs) &&
              tail_weights.size() + 1 >= cutoffs.size(),
          op, "cutoffs must rise, with tail_weights for each cluster, got ", cutoffs);
  const Tensor x = input.ndim() == 1 ? unsqueeze(input, 0) : input;
  const Tensor column = label_column(op, x, label, cutoffs.back());
  const Tensor head = log_softmax(linear(x, head_weight, head_bias));
  const auto pick = [&](const Tensor& log_p, const Tensor& places) {
    require(log_p.ndim() == 2, op, "each weight must be a matrix");
    return flatten(gather_along(log_p, index_within(op, places, 0, log_p.shape(1)), 1));
  };
  Tensor in_head = column, in_tail = zeros({x.shape(0)}, x.dtype());
  for (size_t i = 0; i + 1 < cutoffs.size(); ++i) {
    const Tensor inside = (column >= cutoffs[i]) & (column < cutoffs[i + 1]);
    const Tensor rows = true_positions(inside);
    const Tensor log_p = cluster_log_softmax(op, index_select(x, rows), tail_weights[i]);
    in_tail = scatter_along(in_tail, rows, pick(log_p, index_select(column, rows) - cutoffs[i]), 0);
    in_head = where(inside, add(cutoffs[0], static_cast<int64_t>(i)), in_head);
  }
  const Tensor output = pick(head, in_head) + in_tail;
  return {input.ndim() == 1 ? squeeze(output) : output, -mean(output)};
}

/// The cross entropy of `scale` times the cosines `logits`, in which the label's cos(θ) has become
/// cos(margin1 * θ + margin2) - margin3. It also gives the softmax if `return_softmax` is set.
/// @op widens in=nn.functional
OneOrMore margin_cross_entropy(const Tensor& logits, const Tensor& label,
                               double margin1 /* = 1.0 */, double margin2 /* = 0.5 */,
                               double margin3 /* = 0.0 */, double scale /* = 64.0 */,
                               const Value& group /* = {} */, bool return_softmax /* = false */,
                               const Value& reduction /* = "mean" */) {
  constexpr std::string_view op = "margin_cross_entropy";
  check_one_process(op, group);
  const auto* word = reduction.as<std::string>();
  require(word || reduction.as<None>(), op, "reduction must be a word or None, got ",
          describe(reduction));
  const Tensor column = label_column(op, logits, label, logits.shape(-1));
  Tensor own = gather_along(logits, column, 1);
  if (margin1 != 1 || margin2 != 0) own = cos(margin1 * acos(own) + margin2);
  const Tensor scores = scale * scatter_along(logits, column, own - margin3, 1);
  const Tensor loss = cross_entropy(scores, column, {}, -100, word ? *word : "none");
  if (!return_softmax) return loss;
  return Values{loss, softmax(scores)};
}

/// The classes in `label`, with others drawn at random until there are `num_samples`. Gives each
/// label's place among them, and then those classes.
/// @op in=nn.functional
std::tuple<Tensor, Tensor> class_center_sample(const Tensor& label, int64_t num_classes,
                                               int64_t num_samples, const Value& group /* = {} */) {
  constexpr std::string_view op = "class_center_sample";
  check_one_process(op, group);
  require(label.ndim() == 1 && label.size() > 0, op,
          "the label must be a vector of one or more classes, got the shape ", label.shape());
  require(0 < num_samples && num_samples <= num_classes, op, "num_samples must be from 1 to ",
          num_classes, ", got ", num_samples);
  const Tensor numbers = index_within(op, label, 0, num_classes);
  const Ints given = numbers.to_vector<int64_t>();
  std::set<int64_t> seen(given.begin(), given.end());
  Ints classes(seen.begin(), seen.end());
  const Tensor places = searchsorted(Tensor::from(classes), numbers);
  classes.reserve(as_length(num_samples));
  while (std::ssize(classes) < num_samples) {
    const int64_t drawn = item(randint(0, num_classes)).integer();
    if (seen.insert(drawn).second) classes.push_back(drawn);
  }
  return {astype(places, label.dtype()), astype(Tensor::from(classes), label.dtype())};
}

}  // namespace sampan
