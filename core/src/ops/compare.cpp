#include "ops/op.h"

namespace sampan {
namespace {

Tensor compare(std::string_view op, const fn::Binary& f, const Operand& x, const Operand& y,
               bool swapped = false) {
  DType dtype = result_dtype(op, x, y);
  // A narrow dtype would wrap a large number around, and 255 < 300 would be false.
  if (kind_of(dtype) == Kind::Integer && !(x.is_tensor() && y.is_tensor())) dtype = DType::Int64;
  const Tensor a = as_dtype(x, dtype), b = as_dtype(y, dtype);
  common_shape(op, a.shape(), b.shape());  // So that an error names the shapes in the order given.
  return swapped ? map(op, f, b, a) : map(op, f, a, b);
}

}  // namespace

/// Where `x` equals `y`.
/// @op method inplace alias=eq
Tensor equal(const Operand& x, const Operand& y) { return compare("equal", fn::Equal(), x, y); }

/// Where `x` differs from `y`.
/// @op method inplace alias=ne
Tensor not_equal(const Operand& x, const Operand& y) {
  return compare("not_equal", fn::NotEqual(), x, y);
}

/// Where `x` is below `y`.
/// @op method inplace alias=less,lt
Tensor less_than(const Operand& x, const Operand& y) {
  return compare("less_than", fn::Less(), x, y);
}

/// Where `x` is at most `y`.
/// @op method inplace alias=le
Tensor less_equal(const Operand& x, const Operand& y) {
  return compare("less_equal", fn::LessEqual(), x, y);
}

/// Where `x` is above `y`.
/// @op method inplace alias=greater,gt
Tensor greater_than(const Operand& x, const Operand& y) {
  return compare("greater_than", fn::Less(), x, y, true);
}

/// Where `x` is at least `y`.
/// @op method inplace alias=ge
Tensor greater_equal(const Operand& x, const Operand& y) {
  return compare("greater_equal", fn::LessEqual(), x, y, true);
}

}  // namespace sampan
