// Choosing elements by a condition.
#include "backend/backend.h"
#include "ops/op.h"

namespace sampan {

Tensor true_positions(const Tensor& mask) {
  const Tensor flat = flatten(astype(detach(mask), DType::Bool));
  Tensor positions =
      allocate("nonzero", {item(sum(flat)).integer()}, DType::Int64, backend_of(mask));
  backend_of(mask).nonzero(view_of(positions), view_of(flat));
  return positions;
}

/// `x` where `condition` holds, and `y` elsewhere.
/// @op method
Tensor where(const Tensor& condition, const Operand& x, const Operand& y) {
  require(condition.dtype() == DType::Bool, "where", "the condition must be bool, got ",
          condition.dtype());
  const auto [a, b] = promote("where", x, y);
  const Shape shape =
      common_shape("where", condition.shape(), common_shape("where", a.shape(), b.shape()));
  const Tensor out = allocate("where", shape, a.dtype(), backend_of(condition));
  backend_of(out).select(view_of(out), view_of(condition), view_of(a), view_of(b));
  return record("where", out)
      .wrt(
          a, [](auto& g, auto& condition) { return where(condition, g, 0); }, condition)
      .wrt(b, [](auto& g, auto& condition) { return where(condition, 0, g); }, condition);
}

}  // namespace sampan
