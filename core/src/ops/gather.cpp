// Reading elements at given positions.
#include "backend/backend.h"
#include "ops/op.h"

namespace sampan {

Tensor as_index(std::string_view op, const Tensor& index) {
  require<TypeError>(is_integer(index), op, "an index must be of an integer dtype, got ",
                     index.dtype());
  return astype(detach(index), DType::Int64);
}

Tensor resolve_index(std::string_view op, const Tensor& index, int64_t size) {
  const Tensor picks = as_index(op, index);
  if (picks.size() == 0) return picks;
  const int64_t low = item(min(picks)).integer(), high = item(max(picks)).integer();
  require<IndexError>(-size <= low && high < size, op, "the index ", high < size ? low : high,
                      " is out of range for an axis of size ", size);
  return low < 0 ? where(picks < 0, picks + size, picks) : picks;
}

Tensor gather_along(const Tensor& x, const Tensor& index, int64_t axis) {
  const Tensor picks = as_index("gather", index);
  require(picks.ndim() == x.ndim() && x.ndim() > 0, "gather",
          "the index needs as many axes as x, got ", picks.shape(), " for ", x.shape());
  Shape shape = x.shape();
  shape[axis] = picks.shape(axis);
  const Tensor out =
      allocate("gather", common_shape("gather", shape, picks.shape()), x.dtype(), backend_of(x));
  backend_of(x).gather(view_of(out), view_of(x), view_of(picks), axis);
  const auto scatter_back = [axis, size = x.shape(axis)](auto& g, auto& picks) {
    Shape stretched = g.shape();
    stretched[axis] = size;
    return scatter_along(zeros(stretched, g.dtype()), picks, g, axis, true);
  };
  return record("gather", out).wrt(x, scatter_back, picks);
}

/// The slices of `x` along `axis` at the positions in the 1-D `index`.
/// @op method
Tensor index_select(const Tensor& x, const Tensor& index, int64_t axis /* = 0 */) {
  require(x.ndim() > 0, "index_select", "a 0-D tensor has no axis to select along");
  require(index.ndim() <= 1 || index.size() == index.shape(0), "index_select",
          "the index must be 1-D, got the shape ", index.shape());
  axis = resolve_axis("index_select", axis, x.ndim());
  Shape shape(x.ndim(), 1);
  shape[axis] = index.size();
  return gather_along(x, reshape_exactly(index, shape), axis);
}

}  // namespace sampan
