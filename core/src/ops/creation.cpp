// Tensors in which every element is the same.
#include "backend/cpu/cpu.h"
#include "ops/op.h"

namespace sampan {

/// A tensor in main memory whose elements are not yet written, for a bridge to copy bytes into.
/// @op state internal
Tensor uninitialized(const Shape& shape, DType dtype) {
  return allocate("to_tensor", shape, dtype, cpu_backend());
}

/// A tensor with no memory. Writing all of it gives it some, and any other use of its elements is
/// an error until then.
/// @op state internal
Tensor blank_tensor(const Shape& shape, std::optional<DType> dtype /* = {} */) {
  check_shape("blank_tensor", shape);
  if (count(shape) == 0) return zeros(shape, dtype);
  const DType type = dtype.value_or(default_dtype());
  auto storage =
      std::make_shared<Storage>(default_backend(), count(shape) * size_of(type), Storage::Blank());
  return Tensor(
      std::make_shared<TensorImpl>(TensorImpl{std::move(storage), Layout::dense(shape), type}));
}

/// A tensor in which every element is `fill_value`.
/// @op
Tensor full(const Shape& shape, Scalar fill_value, std::optional<DType> dtype /* = {} */) {
  const Kind kind = fill_value.kind();
  const DType natural = kind == Kind::Bool      ? DType::Bool
                        : kind == Kind::Complex ? DType::Complex128
                                                : default_dtype();
  // -1 is the usual way to set all the bits of a uint8.
  if (dtype && fill_value.real() != -1) check_fits("full", fill_value, *dtype);
  Tensor out = allocate("full", shape, dtype.value_or(natural), default_backend());
  int64_t integer = fill_value.integer();
  std::complex<double> number = fill_value.complex();
  backend_of(out).copy(view_of(out),
                       fill_value.is_whole() && !is_inexact(out.dtype())
                           ? View{reinterpret_cast<std::byte*>(&integer), DType::Int64}
                           : View{reinterpret_cast<std::byte*>(&number), DType::Complex128});
  return out;
}

/// A tensor of zeros.
/// @op varargs
Tensor zeros(const Shape& shape, std::optional<DType> dtype /* = {} */) {
  return full(shape, 0, dtype);
}

/// A tensor of ones.
/// @op varargs
Tensor ones(const Shape& shape, std::optional<DType> dtype /* = {} */) {
  return full(shape, 1, dtype);
}

/// A tensor whose elements are to be written later. They start as zeros.
/// @op varargs
Tensor empty(const Shape& shape, std::optional<DType> dtype /* = {} */) {
  return zeros(shape, dtype);
}

/// A tensor of the shape and dtype of `x`, in which every element is `fill_value`.
/// @op
Tensor full_like(const Tensor& x, Scalar fill_value, std::optional<DType> dtype /* = {} */) {
  return full(x.shape(), fill_value, dtype.value_or(x.dtype()));
}

/// Zeros of the shape and dtype of `x`.
/// @op
Tensor zeros_like(const Tensor& x, std::optional<DType> dtype /* = {} */) {
  return full_like(x, 0, dtype);
}

/// Ones of the shape and dtype of `x`.
/// @op
Tensor ones_like(const Tensor& x, std::optional<DType> dtype /* = {} */) {
  return full_like(x, 1, dtype);
}

/// A tensor of the shape and dtype of `x`, to be written later. It starts as zeros.
/// @op
Tensor empty_like(const Tensor& x, std::optional<DType> dtype /* = {} */) {
  return zeros_like(x, dtype);
}

/// A tensor of the dtype of `x`, in which every element is `fill_value`.
/// @op method internal
Tensor new_full(const Tensor& x, const Shape& size, Scalar fill_value,
                std::optional<DType> dtype /* = {} */) {
  return full(size, fill_value, dtype.value_or(x.dtype()));
}

/// Zeros of the dtype of `x`.
/// @op method internal varargs alias=new_empty
Tensor new_zeros(const Tensor& x, const Shape& size, std::optional<DType> dtype /* = {} */) {
  return new_full(x, size, 0, dtype);
}

/// Ones of the dtype of `x`.
/// @op method internal varargs
Tensor new_ones(const Tensor& x, const Shape& size, std::optional<DType> dtype /* = {} */) {
  return new_full(x, size, 1, dtype);
}

/// A copy of `x`, which `output` comes to hold if it is given.
/// @op wrapped
Tensor assign(const Tensor& x, const Tensor& output /* = {} */) {
  if (!output.defined()) return clone(x);
  if (&output.impl() != &x.impl()) write_out(output, x);
  return output;
}

}  // namespace sampan
