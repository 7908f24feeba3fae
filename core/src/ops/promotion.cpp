#include "ops/op.h"

namespace sampan {
namespace {

/// `strong` keeps its dtype unless the weak side, which alone would take `weak`, is of a higher
/// kind.
DType adapt(DType strong, DType weak) {
  if (kind_of(weak) <= kind_of(strong)) return strong;
  return is_inexact(strong) ? promote_types(strong, DType::Complex64) : weak;
}

DType tensors_dtype(std::string_view op, const Tensor& x, const Tensor& y) {
  const DType a = x.dtype(), b = y.dtype();
  if (a == b) return a;
  if ((x.ndim() == 0) != (y.ndim() == 0)) return x.ndim() == 0 ? adapt(b, a) : adapt(a, b);
  // Paddle 2 casts the right side to the left's dtype. Sampan follows unless that drops fractions.
  if (get_dialect() == 2) return adapt(a, b);
  const DType common = promote_types(a, b);
  require<TypeError>(
      x.ndim() == 0 || kind_of(common) == Kind::Complex || (is_inexact(a) && is_inexact(b)), op,
      "tensors of ", a, " and ", b, " do not mix; cast one of them with astype");
  return common;
}

}  // namespace

DType result_dtype(std::string_view op, const Operand& x, const Operand& y) {
  if (x.is_tensor() && y.is_tensor()) return tensors_dtype(op, x.tensor(), y.tensor());
  if (x.is_tensor()) return adapt(x.tensor().dtype(), default_dtype(y.number().least_kind()));
  if (y.is_tensor()) return result_dtype(op, y, x);
  return default_dtype(std::max(x.number().kind(), y.number().kind()));
}

Tensor as_dtype(const Operand& x, DType dtype) {
  return x.is_tensor() ? astype(x.tensor(), dtype) : full({}, x.number(), dtype);
}

std::pair<Tensor, Tensor> promote(std::string_view op, const Operand& x, const Operand& y,
                                  Kind least) {
  const DType dtype = adapt(result_dtype(op, x, y), default_dtype(least));
  return {as_dtype(x, dtype), as_dtype(y, dtype)};
}

Tensor inexact(const Tensor& x) { return is_inexact(x.dtype()) ? x : astype(x, default_dtype()); }

}  // namespace sampan
