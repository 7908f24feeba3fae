#pragma once

#include "sampan/ops.h"

namespace SAMPAN_OPS {

inline Tensor operator-(const Tensor& x) { return neg(x); }
inline Tensor operator!(const Tensor& x) { return logical_not(x); }
inline Tensor operator~(const Tensor& x) { return bitwise_not(x); }

// One side must be a tensor, or these would compete for every sum of two scalars.
#define SAMPAN_OPERATOR(symbol, op)                                                                \
  inline Tensor operator symbol(const Tensor& x, const Tensor& y) { return op(x, y); }             \
  Tensor operator symbol(const Tensor& x, std::convertible_to<Scalar> auto y) { return op(x, y); } \
  Tensor operator symbol(std::convertible_to<Scalar> auto x, const Tensor& y) { return op(x, y); }

SAMPAN_OPERATOR(+, add)
SAMPAN_OPERATOR(-, subtract)
SAMPAN_OPERATOR(*, multiply)
SAMPAN_OPERATOR(/, divide)
SAMPAN_OPERATOR(%, remainder)
SAMPAN_OPERATOR(==, equal)
SAMPAN_OPERATOR(!=, not_equal)
SAMPAN_OPERATOR(<, less_than)
SAMPAN_OPERATOR(<=, less_equal)
SAMPAN_OPERATOR(>, greater_than)
SAMPAN_OPERATOR(>=, greater_equal)
SAMPAN_OPERATOR(&, bitwise_and)
SAMPAN_OPERATOR(|, bitwise_or)
SAMPAN_OPERATOR(^, bitwise_xor)

#undef SAMPAN_OPERATOR

}  // namespace SAMPAN_OPS
