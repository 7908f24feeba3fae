#include "ops/op.h"

namespace sampan {

/// Each element if it is positive, and zero if not.
/// @op inplace in=nn.functional
Tensor relu(const Tensor& x) {
  const Tensor y = map("relu", fn::Relu(), x);
  return record("relu", y).wrt(x, [](auto& g, auto& y) { return where(y > 0, g, 0); }, y);
}

}  // namespace sampan
