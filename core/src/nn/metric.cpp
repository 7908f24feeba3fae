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
  expect_within(label, 0, HUGE_VAL,
                [](Scalar) { fail("accuracy", "labels must not be negative"); });
  const Tensor best = std::get<1>(topk(detach(input), k));
  const int64_t rows = input.shape(0);
  const Tensor hits = sum(equal(best, astype(label, DType::Int64)));
  if (correct.defined()) set_data(correct, astype(hits, DType::Int32));
  if (total.defined()) set_data(total, full({}, rows, DType::Int32));
  return astype(astype(hits, DType::Float64) / std::max<int64_t>(rows, 1), DType::Float32);
}

}  // namespace sampan
