// Larger tensors made of copies of a smaller one.
#include "ops/op.h"

namespace sampan {

Tensor broadcast(std::string_view op, const Tensor& x, const Shape& shape) {
  if (x.shape() == shape) return x;
  check_shape(op, shape);
  const int64_t added = std::ssize(shape) - x.ndim();
  Layout layout{shape, Ints(shape.size()), x.layout().offset};
  for (int64_t axis = 0; axis < x.ndim(); ++axis) {
    const int64_t size = x.shape()[axis];
    require(added >= 0 && (size == 1 || size == shape[added + axis]), op, "the shape ", x.shape(),
            " does not broadcast to ", shape);
    if (size != 1) layout.strides[added + axis] = x.layout().strides[axis];
  }
  return record(op, share(x, std::move(layout))).wrt(x, unchanged);
}

/// `x` repeated along its axes of size 1, and new leading ones, to fill `shape`. -1 keeps a size.
/// @op method varargs alias=broadcast_to
Tensor expand(const Tensor& x, const Shape& shape) {
  Shape sizes = shape;
  for (int64_t back = 1; back <= std::min<int64_t>(x.ndim(), std::ssize(sizes)); ++back) {
    if (sizes.end()[-back] == -1) sizes.end()[-back] = x.shape(-back);
  }
  return clone(broadcast("expand", x, sizes));
}

}  // namespace sampan
