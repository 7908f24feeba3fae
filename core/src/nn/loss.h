// What the losses share.
#pragma once

#include "nn/gate.h"

namespace sampan {

inline Tensor reduce_loss(std::string_view op, const Tensor& losses, const std::string& reduction) {
  if (reduction == "mean") return mean(losses);
  if (reduction == "sum") return sum(losses);
  require(reduction == "none", op, R"(reduction must be "mean", "sum" or "none", got ")", reduction,
          "\"");
  return losses;
}

/// For the losses that do not broadcast: a column against a vector would pair every two items.
inline void check_same_shape(std::string_view op, const Tensor& x, const Tensor& y) {
  require(x.shape() == y.shape(), op, "the shapes must agree, got ", x.shape(), " and ", y.shape());
}

/// Throws unless `input` is of a float dtype, and `label` has that dtype and the same shape.
inline void check_alike(std::string_view op, const Tensor& input, const Tensor& label) {
  check_same_shape(op, floats(op, input), label);
  require(input.dtype() == label.dtype(), op, "the label must be of the input's dtype, ",
          input.dtype(), ", got ", label.dtype(), "; cast it with astype");
}

/// `losses` times `weight`, if there is one. A weight of zero hides even an infinite loss.
inline Tensor weighted(const Tensor& losses, const Tensor& weight) {
  if (!weight.defined()) return losses;
  const auto [x, gate] = promote("multiply", losses, weight);
  return gated(x, gate);
}

}  // namespace sampan
