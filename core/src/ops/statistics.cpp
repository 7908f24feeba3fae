#include "ops/smooth.h"

namespace sampan {

/// The variance over `axis`, or of all elements. It divides by their number less `correction`,
/// which `unbiased` may set to 1 or 0 instead.
/// @op method
Tensor var(const Tensor& x, const Axes& axis /* = {} */, std::optional<bool> unbiased /* = {} */,
           bool keepdim /* = false */, double correction /* = 1 */) {
  require(!unbiased || correction == 1, "var", "give unbiased or correction, not both");
  const Axes axes = reduced_axes("var", x, axis);
  const Tensor wide = widened(x);
  const Tensor deviation = wide - mean(wide, axes, true);
  const Tensor squares = is_complex(x) ? real(deviation * conj(deviation)) : square(deviation);
  int64_t terms = 1;
  for (const int64_t reduced : axes) terms *= x.shape(reduced);
  const double freedom =
      std::max(static_cast<double>(terms) - (unbiased.value_or(true) ? correction : 0), 0.0);
  return astype(sum(squares, axes, {}, keepdim) / freedom, real_dtype(inexact(x).dtype()));
}

/// The standard deviation: the square root of `var`.
/// @op method name=std
Tensor stddev(const Tensor& x, const Axes& axis /* = {} */, std::optional<bool> unbiased /* = {} */,
              bool keepdim /* = false */, double correction /* = 1 */) {
  return sqrt(var(x, axis, unbiased, keepdim, correction));
}

}  // namespace sampan
