#include "nn/loss.h"

namespace sampan {

/// The squared difference of `input` and `label`: its mean, its sum, or each element's.
/// @op in=nn.functional
Tensor mse_loss(const Tensor& input, const Tensor& label,
                const std::string& reduction /* = "mean" */) {
  return reduce_loss("mse_loss", square(input - label), reduction);
}

}  // namespace sampan
