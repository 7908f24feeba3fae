// Views of evenly spaced parts of a tensor.
#include "ops/op.h"

namespace sampan {

/// A view of `length` positions along `axis`, from `start` on.
/// @op method
Tensor narrow(const Tensor& x, int64_t axis, int64_t start, int64_t length) {
  require<AssertionError>(x.ndim() > 0, "narrow", "a 0-D tensor has no axis to narrow");
  axis = resolve_axis("narrow", axis, x.ndim());
  const int64_t size = x.shape(axis), first = start < 0 ? start + size : start;
  require<AssertionError>(0 <= first && 0 <= length && length <= size - first, "narrow", length,
                          " positions from ", start, " do not fit an axis of size ", size);
  return view_by("narrow", x, [&](Layout layout) {
    layout.offset += first * layout.strides[axis];
    layout.shape[axis] = length;
    return layout;
  });
}

}  // namespace sampan
