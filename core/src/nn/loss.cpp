#include "ops/op.h"

namespace sampan {
namespace {

Tensor reduce_loss(std::string_view op, const Tensor& losses, const std::string& reduction) {
  if (reduction == "mean") return mean(losses);
  if (reduction == "sum") return sum(losses);
  require(reduction == "none", op, R"(reduction must be "mean", "sum" or "none", got ")", reduction,
          "\"");
  return losses;
}

}  // namespace

/// The squared difference of `input` and `label`: its mean, its sum, or each element's.
/// @op in=nn.functional
Tensor mse_loss(const Tensor& input, const Tensor& label,
                const std::string& reduction /* = "mean" */) {
  return reduce_loss("mse_loss", square(input - label), reduction);
}

}  // namespace sampan
