// A tensor's shape, rank and size, as tensors.
#include "ops/op.h"

namespace sampan {

/// The size of each axis: in int64, or in int32 in Paddle 2.
/// @op name=shape
Tensor shape_tensor(const Tensor& x) {
  return astype(Tensor::from(x.shape()),
                call_dialect() == Dialect::Paddle2 ? DType::Int32 : DType::Int64);
}

/// The number of axes.
/// @op method
Tensor rank(const Tensor& x) { return full({}, x.ndim(), DType::Int32); }

/// The number of elements.
/// @op method
Tensor numel(const Tensor& x) { return full({}, x.size(), DType::Int64); }

/// Whether there is no element.
/// @op method
Tensor is_empty(const Tensor& x) { return full({}, x.size() == 0); }

}  // namespace sampan
