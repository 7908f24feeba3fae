// Logic on truth values and on the bits of integers.
#include "ops/op.h"

namespace sampan {
namespace {

Tensor on_truths(std::string_view op, const fn::Binary& f, const Operand& x, const Operand& y) {
  return map(op, f, as_dtype(x, DType::Bool), as_dtype(y, DType::Bool));
}

Tensor on_bits(std::string_view op, const fn::Binary& f, const Operand& x, const Operand& y) {
  const auto [a, b] = operands(op, x, y);
  return map(op, f, a, b);
}

}  // namespace

/// Where both are true, which any number but zero is.
/// @op method inplace flow=elementwise
Tensor logical_and(const Operand& x, const Operand& y) {
  return on_truths("logical_and", fn::BitAnd(), x, y);
}

/// Where either is true.
/// @op method inplace flow=elementwise
Tensor logical_or(const Operand& x, const Operand& y) {
  return on_truths("logical_or", fn::BitOr(), x, y);
}

/// Where just one is true.
/// @op method inplace flow=elementwise
Tensor logical_xor(const Operand& x, const Operand& y) {
  return on_truths("logical_xor", fn::BitXor(), x, y);
}

/// Where `x` is false.
/// @op method inplace flow=elementwise
Tensor logical_not(const Tensor& x) { return logical_xor(x, true); }

/// The bits that are set in both.
/// @op method inplace flow=elementwise
Tensor bitwise_and(const Operand& x, const Operand& y) {
  return on_bits("bitwise_and", fn::BitAnd(), x, y);
}

/// The bits that are set in either.
/// @op method inplace flow=elementwise
Tensor bitwise_or(const Operand& x, const Operand& y) {
  return on_bits("bitwise_or", fn::BitOr(), x, y);
}

/// The bits that are set in just one.
/// @op method inplace flow=elementwise
Tensor bitwise_xor(const Operand& x, const Operand& y) {
  return on_bits("bitwise_xor", fn::BitXor(), x, y);
}

/// Every bit flipped.
/// @op method inplace alias=bitwise_invert flow=elementwise
Tensor bitwise_not(const Tensor& x) {
  return on_bits("bitwise_not", fn::BitXor(), x, full({}, -1, x.dtype()));
}

/// The bits of `x` moved `y` places up. Arithmetic and logical shifts agree in this direction.
/// @op method inplace flow=elementwise
Tensor bitwise_left_shift(const Operand& x, const Operand& y, bool is_arithmetic /* = true */) {
  static_cast<void>(is_arithmetic);
  return on_bits("bitwise_left_shift", fn::ShiftLeft(), x, y);
}

/// The bits of `x` moved `y` places down. Copies of the sign bit come in, or zeros if the shift is
/// not arithmetic.
/// @op method inplace flow=elementwise
Tensor bitwise_right_shift(const Operand& x, const Operand& y, bool is_arithmetic /* = true */) {
  constexpr std::string_view op = "bitwise_right_shift";
  const DType dtype = result_dtype(op, x, y);
  if (is_arithmetic || kind_of(dtype) != Kind::Integer || dtype == DType::Int64)
    return on_bits(op, fn::ShiftRight{is_arithmetic}, x, y);
  // Kernels sign-extend to 64 bits, and those bits must not be shifted in.
  const Tensor own_bits = as_dtype(x, DType::Int64) & ((int64_t{1} << (8 * size_of(dtype))) - 1);
  return cast(map(op, fn::ShiftRight{false}, own_bits, as_dtype(y, DType::Int64)), dtype);
}

}  // namespace sampan
