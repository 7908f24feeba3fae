#include "ops/op.h"

namespace sampan {
namespace {

/// The dtype in which two sides are compared. A number is rounded to a float tensor's dtype, so
/// that `x == 0.1` finds 0.1, but not if that would change it beyond rounding.
DType comparison_dtype(std::string_view op, const Operand& x, const Operand& y) {
  const DType dtype = result_dtype(op, x, y);
  if (x.is_tensor() && y.is_tensor()) {
    const bool mixes_integers = x.tensor().dtype() != y.tensor().dtype() && !is_inexact(dtype);
    return mixes_integers ? DType::Int64 : dtype;
  }
  if (kind_of(dtype) == Kind::Integer) return DType::Int64;
  if (kind_of(dtype) != Kind::Float || x.is_tensor() == y.is_tensor()) return dtype;
  const auto& [tensor, number] = x.is_tensor() ? std::tie(x, y) : std::tie(y, x);
  const bool is_lossy =
      is_integer(tensor.tensor()) || is_out_of_range(number.number().real(), dtype);
  return is_lossy ? DType::Float64 : dtype;
}

Tensor compare(std::string_view op, const fn::Binary& f, const Operand& x, const Operand& y,
               bool swapped = false) {
  const DType dtype = comparison_dtype(op, x, y);
  const Tensor a = as_dtype(x, dtype), b = as_dtype(y, dtype);
  common_shape(op, a.shape(), b.shape());  // So that an error names the shapes in the order given.
  return swapped ? map(op, f, b, a) : map(op, f, a, b);
}

void check_same_dtype(std::string_view op, const Tensor& x, const Tensor& y) {
  require(x.dtype() == y.dtype(), op, "dtypes must agree, got ", x.dtype(), " and ", y.dtype());
}

Tensor closeness(std::string_view op, const Tensor& x, const Tensor& y, double rtol, double atol,
                 bool equal_nan) {
  require<RuntimeError>(x.shape() == y.shape(), op, "shapes must agree, got ", x.shape(), " and ",
                        y.shape());
  check_same_dtype(op, x, y);
  return map(op, fn::Close{rtol, atol, equal_nan}, x, y);
}

}  // namespace

/// Where `x` equals `y`.
/// @op method inplace alias=eq flow=elementwise
Tensor equal(const Operand& x, const Operand& y) { return compare("equal", fn::Equal(), x, y); }

/// Where `x` differs from `y`.
/// @op method inplace alias=ne flow=elementwise
Tensor not_equal(const Operand& x, const Operand& y) {
  return compare("not_equal", fn::NotEqual(), x, y);
}

/// Where `x` is below `y`.
/// @op method inplace alias=less,lt flow=elementwise
Tensor less_than(const Operand& x, const Operand& y) {
  return compare("less_than", fn::Less(), x, y);
}

/// Where `x` is at most `y`.
/// @op method inplace alias=le flow=elementwise
Tensor less_equal(const Operand& x, const Operand& y) {
  return compare("less_equal", fn::LessEqual(), x, y);
}

/// Where `x` is above `y`.
/// @op method inplace alias=greater,gt flow=elementwise
Tensor greater_than(const Operand& x, const Operand& y) {
  return compare("greater_than", fn::Less(), x, y, true);
}

/// Where `x` is at least `y`.
/// @op method inplace alias=ge flow=elementwise
Tensor greater_equal(const Operand& x, const Operand& y) {
  return compare("greater_equal", fn::LessEqual(), x, y, true);
}

/// Whether `x` and `y` have the same shape and equal elements.
/// @op method
Tensor equal_all(const Tensor& x, const Tensor& y) {
  if (x.shape() != y.shape()) return full({}, false);
  check_same_dtype("equal_all", x, y);
  return all(x == y);
}

/// Where |x - y| is at most `atol + rtol * |y|`.
/// @op method flow=elementwise
Tensor isclose(const Tensor& x, const Tensor& y, double rtol /* = 1e-5 */, double atol /* = 1e-8 */,
               bool equal_nan /* = false */) {
  return closeness("isclose", x, y, rtol, atol, equal_nan);
}

/// Whether `isclose` holds everywhere.
/// @op method
Tensor allclose(const Tensor& x, const Tensor& y, double rtol /* = 1e-5 */,
                double atol /* = 1e-8 */, bool equal_nan /* = false */) {
  return all(closeness("allclose", x, y, rtol, atol, equal_nan));
}

}  // namespace sampan
