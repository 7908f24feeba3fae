#include "ops/op.h"

namespace sampan {

/// The share of the rows of `input` whose `label` is among their `k` highest scores. `correct` and
/// `total`, if given, receive the two counts.
/// @op in=metric
Tensor accuracy(const Tensor& input, const Tensor& label, int64_t k /* = 1 */,
                const Tensor& correct /* = {} */, const Tensor& total /* = {} */) {
  require(input.ndim() == 2 && label.shape() == Shape{input.shape(0), 1}, "accuracy",
          "input must be [rows, classes] and label [rows, 1], got ", input.shape(), " and ",
          label.shape());
  require(kind_of(label.dtype()) == Kind::Integer, "accuracy", "labels must be integers, got ",
          label.dtype());
  require(true_positions(less_than(label, 0)).size() == 0, "accuracy",
          "labels must not be negative");
  const Tensor best = std::get<1>(topk(detach(input), k));
  const int64_t rows = input.shape(0);
  const int64_t hits = true_positions(equal(best, astype(label, DType::Int64))).size();
  if (correct.defined()) set_data(correct, full({}, hits, DType::Int32));
  if (total.defined()) set_data(total, full({}, rows, DType::Int32));
  return full({}, rows == 0 ? 0 : static_cast<double>(hits) / static_cast<double>(rows),
              DType::Float32);
}

}  // namespace sampan
