// Choosing elements by a condition.
#include "backend/backend.h"
#include "ops/op.h"

namespace sampan {

Tensor true_positions(const Tensor& mask) {
  const Tensor flat = flatten(astype(detach(mask), DType::Bool));
  Tensor positions =
      allocate("nonzero", {item(sum(flat)).integer()}, DType::Int64, backend_of(mask));
  if (backend_of(mask).nonzero(view_of(positions), view_of(flat))) return positions;
  return clone(narrow(argsort(astype(flat, DType::Int8), -1, true, true), 0, 0, positions.size()));
}

/// `x` where `condition` holds, and `y` elsewhere.
/// @op method flow=choice,x,y
Tensor where(const Tensor& condition, const Operand& x, const Operand& y) {
  require(condition.dtype() == DType::Bool, "where", "the condition must be bool, got ",
          condition.dtype());
  const auto [a, b] = promote("where", x, y);
  const Shape shape =
      common_shape("where", condition.shape(), common_shape("where", a.shape(), b.shape()));
  const Tensor out = allocate("where", shape, a.dtype(), backend_of(condition));
  backend_of(out).select(view_of(out), view_of(condition), view_of(a), view_of(b));
  return record("where", out)
      .keeping_halves()
      .wrt(
          a, [](auto& g, auto& condition) { return where(condition, g, 0); }, condition)
      .wrt(b, [](auto& g, auto& condition) { return where(condition, 0, g); }, condition);
}

/// The coordinates of the elements that are not zero, one row for each.
/// @op method alias=argwhere
Tensor nonzero(const Tensor& x) {
  require(x.ndim() > 0, "nonzero", "a 0-D tensor has no coordinates");
  Tensors columns{true_positions(x)};
  for (int64_t axis = x.ndim() - 1; axis > 0; --axis) {
    const Tensor before = floor_divide(columns[0], std::max<int64_t>(x.shape(axis), 1));
    columns[0] = columns[0] - before * x.shape(axis);
    columns.insert(columns.begin(), before);
  }
  return stack(columns, 1);
}

/// The elements of `x` where `mask` holds, as a vector.
/// @op method flow=move
Tensor masked_select(const Tensor& x, const Tensor& mask) {
  require(mask.dtype() == DType::Bool, "masked_select", "the mask must be bool, got ",
          mask.dtype());
  const Shape shape = common_shape("masked_select", x.shape(), mask.shape());
  return gather_along(flatten(broadcast("masked_select", x, shape)),
                      true_positions(broadcast("masked_select", mask, shape)), 0);
}

/// `x` with `value` wherever `mask` holds.
/// @op method inplace flow=choice,x,value
Tensor masked_fill(const Tensor& x, const Tensor& mask, const Operand& value) {
  common_shape("masked_fill", x.shape(), mask.shape());
  return where(astype(mask, DType::Bool), as_dtype(value, x.dtype()), x);
}

/// `x` with the elements of `value`, in order, wherever `mask` holds.
/// @op method inplace
Tensor masked_scatter(const Tensor& x, const Tensor& mask, const Tensor& value) {
  constexpr std::string_view op = "masked_scatter";
  require<AssertionError>(mask.dtype() == DType::Bool, op, "the mask must be bool, got ",
                          mask.dtype());
  require<AssertionError>(value.dtype() == x.dtype(), op, "dtypes must agree, got ", x.dtype(),
                          " and ", value.dtype());
  const Shape shape = common_shape(op, x.shape(), mask.shape());
  const Tensor places = true_positions(broadcast(op, mask, shape));
  require<AssertionError>(places.size() <= value.size(), op, "the mask selects ", places.size(),
                          " elements, but value has only ", value.size());
  const Tensor updates = narrow(flatten(value), 0, 0, places.size());
  return reshape_exactly(scatter_along(flatten(broadcast(op, x, shape)), places, updates, 0),
                         shape);
}

}  // namespace sampan
