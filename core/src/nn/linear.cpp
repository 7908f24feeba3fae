#include "ops/op.h"

namespace sampan {

/// `x` times `weight`, whose shape is [in_features, out_features], plus `bias`.
/// @op in=nn.functional
Tensor linear(const Tensor& x, const Tensor& weight, const Tensor& bias /* = {} */) {
  require(x.dtype() == weight.dtype(), "linear", "x and the weight must have one dtype, got ",
          x.dtype(), " and ", weight.dtype(), "; cast x with astype");
  const Tensor product = matmul(x, weight);
  return bias.defined() ? product + bias : product;
}

/// The weight that a new linear layer starts from: uniform, within the bound of Glorot and Bengio.
/// @op state internal
Tensor initial_linear_weight(int64_t in_features, int64_t out_features) {
  require(in_features > 0 && out_features > 0, "Linear",
          "the numbers of features must be positive, got ", in_features, " and ", out_features);
  return xavier_weights(zeros({in_features, out_features}), true);
}

}  // namespace sampan
