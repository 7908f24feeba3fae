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

/// The bytes from the start of the storage to the first element.
/// @op state property name=offset
int64_t byte_offset(const Tensor& x) { return x.layout().offset * size_of(x.dtype()); }

/// The address of the first element.
/// @op state method internal
int64_t data_ptr(const Tensor& x) {
  Storage& storage = *x.impl().storage;
  if (storage.is_blank) refuse_blank(x);
  storage.unshare();
  storage.is_lent = true;
  if (storage.pinned) gpus->settle(storage.data);
  return static_cast<int64_t>(reinterpret_cast<uintptr_t>(storage.data)) + byte_offset(x);
}

/// The size of the storage that `x` is a view of.
/// @op state internal
int64_t storage_bytes(const Tensor& x) { return x.impl().storage->bytes; }

/// Whether the elements lie in borrowed memory that may not be written.
/// @op state internal
bool is_read_only(const Tensor& x) { return x.impl().storage->read_only; }

/// Whether it was made by `blank_tensor`, and has not been given its elements since.
/// @op state internal
bool is_blank(const Tensor& x) { return x.impl().storage->is_blank; }

/// How many times the elements have been written in place.
/// @op state property
int64_t inplace_version(const Tensor& x) { return static_cast<int64_t>(x.impl().storage->version); }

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

/// The smallest dtype that stands for the values of both.
/// @op state internal
DType common_dtype(DType a, DType b) { return promote_types(a, b); }

/// The bytes that the elements of all tensors take.
/// @op state internal
int64_t bytes_in_use() { return Storage::bytes_in_use(); }

}  // namespace sampan
