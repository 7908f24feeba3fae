#include "ops/precision.h"

namespace sampan {
namespace {

Tensor abs_square(const Tensor& x) { return is_complex(x) ? real(x * conj(x)) : square(x); }

/// The arguments that `var` and `std` share.
struct Spread {
  Spread(std::string_view op, const Tensor& x, const Axes& axis, std::optional<bool> unbiased,
         double correction)
      : axes(reduced_axes(op, x, axis)), dtype(real_dtype(inexact(x).dtype())) {
    require(!unbiased || correction == 1, op, "give unbiased or correction, not both");
    for (const int64_t reduced : axes) freedom *= static_cast<double>(x.shape(reduced));
    freedom = std::max(freedom - (unbiased.value_or(true) ? correction : 0), 0.0);
  }

  Tensor variance(const Tensor& x) const {
    // The second mean is the rounding error of the first, which a small spread would show. Taking
    // it from the squares, and not from the deviations, leaves other results as Paddle rounds them.
    const Tensor centered = x - mean(detach(x), axes, true), error = mean(centered, axes, true);
    const Tensor total = sum(abs_square(centered) - abs_square(error), axes, {}, true);
    return where(total < 0, 0, total) / freedom;
  }

  Tensor deviation(const Tensor& x) const {
    return norm_in_range(x, 2, axes, [&](const Tensor& of) { return power(variance(of), 0.5); });
  }

  Tensor result(const Tensor& y, bool keepdim) const {
    return astype(drop_axes(y, axes, keepdim), dtype);
  }

  Axes axes;
  DType dtype;
  double freedom = 1;
};

/// Integers beyond 2^24 would lose their differences in float32.
Tensor as_floats(const Tensor& x) { return is_integer(x) ? cast(x, DType::Float64) : widened(x); }

}  // namespace

/// The variance over `axis`, or of all elements. It divides by their number less `correction`,
/// which `unbiased` may set to 1 or 0 instead.
/// @op method flow=reduction
Tensor var(const Tensor& x, const Axes& axis /* = {} */, std::optional<bool> unbiased /* = {} */,
           bool keepdim /* = false */, double correction /* = 1 */) {
  const Spread spread("var", x, axis, unbiased, correction);
  const Tensor wide = as_floats(x), variance = spread.variance(wide);
  return spread.result(has_overflowed(variance) ? square(spread.deviation(wide)) : variance,
                       keepdim);
}

/// The standard deviation: the square root of `var`. Where it is 0, so is its gradient.
/// @op method name=std flow=reduction
Tensor stddev(const Tensor& x, const Axes& axis /* = {} */, std::optional<bool> unbiased /* = {} */,
              bool keepdim /* = false */, double correction /* = 1 */) {
  const Spread spread("std", x, axis, unbiased, correction);
  return spread.result(spread.deviation(as_floats(x)), keepdim);
}

}  // namespace sampan
