#include "ops/op.h"

namespace sampan {

/// The variance over `axis`, or of all elements. If `unbiased`, it divides by one less than their
/// number.
/// @op method
Tensor var(const Tensor& x, const Axes& axis /* = {} */, bool unbiased /* = true */,
           bool keepdim /* = false */) {
  const Axes axes = reduced_axes("var", x, axis);
  const Tensor wide = astype(x, promote_types(inexact(x).dtype(), DType::Float32));
  const Tensor deviation = wide - mean(wide, axes, true);
  const Tensor squares = is_complex(x) ? real(deviation * conj(deviation)) : square(deviation);
  int64_t terms = 1;
  for (const int64_t reduced : axes) terms *= x.shape(reduced);
  const int64_t freedom = std::max<int64_t>(terms - (unbiased ? 1 : 0), 0);
  return astype(sum(squares, axes, {}, keepdim) / freedom, real_dtype(inexact(x).dtype()));
}

/// The standard deviation: the square root of `var`.
/// @op method name=std
Tensor stddev(const Tensor& x, const Axes& axis /* = {} */, bool unbiased /* = true */,
              bool keepdim /* = false */) {
  return sqrt(var(x, axis, unbiased, keepdim));
}

}  // namespace sampan
