#include "ops/op.h"

namespace sampan {

/// The size of each axis.
/// @op state internal
Shape shape_of(const Tensor& x) { return x.shape(); }

/// The type of the elements.
/// @op state internal
DType element_type(const Tensor& x) { return x.dtype(); }

/// The distance in memory between neighbours along each axis, in elements.
/// @op state property
Ints strides(const Tensor& x) { return x.layout().strides; }

/// Whether the elements lie in row-major order with no gaps.
/// @op state method internal
bool is_contiguous(const Tensor& x) { return x.layout().is_dense(); }

/// Bytes per element.
/// @op state method internal
int64_t element_size(const Tensor& x) { return size_of(x.dtype()); }

/// Whether the dtype is a float one.
/// @op state method
bool is_floating_point(const Tensor& x) { return kind_of(x.dtype()) == Kind::Float; }

/// Whether the dtype is an integer one.
/// @op state method
bool is_integer(const Tensor& x) { return kind_of(x.dtype()) == Kind::Integer; }

/// Whether the dtype is a complex one.
/// @op state method
bool is_complex(const Tensor& x) { return kind_of(x.dtype()) == Kind::Complex; }

/// The bytes that the elements of all tensors take.
/// @op state internal
int64_t bytes_in_use() { return Storage::bytes_in_use(); }

}  // namespace sampan
