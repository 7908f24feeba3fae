#include <cmath>

#include "backend/backend.h"
#include "ops/op.h"

namespace sampan {
namespace {

Scalar number_of(const Operand& x) { return x.is_tensor() ? item(x.tensor()) : x.number(); }

/// 0, 1, …, n - 1.
Tensor iota(std::string_view op, int64_t n) {
  return scan(op, fn::Add(), broadcast(op, full({}, 1, DType::Int64), {n})) - 1;
}

}  // namespace

/// A tensor whose elements are not yet written, for a bridge to copy bytes into.
/// @op state internal
Tensor uninitialized(const Shape& shape, DType dtype) {
  return allocate("to_tensor", shape, dtype, default_backend());
}

/// A tensor in which every element is `fill_value`.
/// @op
Tensor full(const Shape& shape, Scalar fill_value, std::optional<DType> dtype /* = {} */) {
  const Kind kind = fill_value.kind();
  const DType natural = kind == Kind::Bool      ? DType::Bool
                        : kind == Kind::Complex ? DType::Complex128
                                                : default_dtype();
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

/// The numbers from `start` up to but not including `end`, or from 0 if only one bound is given.
/// @op
Tensor arange(const Operand& start /* = 0 */, const Operand& end /* = {} */,
              const Operand& step /* = 1 */, std::optional<DType> dtype /* = {} */) {
  const Scalar first = end.defined() ? number_of(start) : 0;
  const Scalar last = number_of(end.defined() ? end : start), gap = number_of(step);
  const Kind kind = std::max({first.kind(), last.kind(), gap.kind(), Kind::Integer});
  require<TypeError>(kind != Kind::Complex, "arange", "the bounds and the step must be real");
  require(gap.real() != 0, "arange", "the step must not be 0");

  const bool whole = first.is_whole() && last.is_whole() && gap.is_whole();
  const double distance = whole ? static_cast<double>(__int128_t{last.integer()} - first.integer())
                                : last.real() - first.real();
  const double steps = std::ceil(distance / gap.real());
  require(steps < 0x1p53 && std::isfinite(steps), "arange", "cannot count from ", first.real(),
          " to ", last.real(), " in steps of ", gap.real());
  const Tensor counted = iota("arange", static_cast<int64_t>(std::max(steps, 0.0)));
  return astype(astype(counted, whole ? DType::Int64 : DType::Float64) * gap + first,
                dtype.value_or(default_dtype(kind)));
}

}  // namespace sampan
