// Exponentials that are summed. Each op first takes off the largest element, so none overflows.
#include "backend/backend.h"
#include "ops/smooth.h"

namespace sampan {
namespace {

Tensor peak(std::string_view op, const Tensor& x, const Axes& axes) {
  return reduce(op, fn::Maximum(), x, axes, x.dtype());
}

/// The softmax of `scores` or its logarithm, with no history.
Tensor normalised(std::string_view op, const Tensor& scores, int64_t axis, bool logarithm) {
  require<RuntimeError>(is_floating_point(scores), op, "x must be of a float dtype, got ",
                        scores.dtype());
  const Tensor wide = widened(detach(scores));
  if (resolve_axis(op, axis, wide.ndim()) == wide.ndim() - 1 && wide.size() > 0) {
    const Tensor y = allocate(op, wide.shape(), wide.dtype(), backend_of(wide));
    backend_of(y).softmax(view_of(y), view_of(contiguous(wide)), logarithm);
    return narrowed(y, scores);
  }
  const Tensor shifted = wide - peak(op, wide, reduced_axes(op, wide, axis));
  const Tensor weights = exp(shifted), total = sum(weights, axis, {}, true);
  return narrowed(logarithm ? shifted - log(total) : weights * reciprocal(total), scores);
}

}  // namespace

/// log(sum(exp(x))) over `axis`, or of all elements.
/// @op method
Tensor logsumexp(const Tensor& x, const Axes& axis /* = {} */, bool keepdim /* = false */) {
  const Axes axes = reduced_axes("logsumexp", x, axis);
  const Tensor wide = widened(x);
  const Tensor shift = nan_to_num(peak("logsumexp", wide, axes), 0, 0, 0);
  return narrowed(drop_axes(log(sum(exp(wide - shift), axes, {}, true)) + shift, axes, keepdim), x);
}

/// exp(x), scaled to add up to one along `axis`.
/// @op method inplace in=nn.functional
Tensor softmax(const Tensor& x, int64_t axis /* = -1 */, std::optional<DType> dtype /* = {} */) {
  const Tensor scores = astype(x, dtype.value_or(x.dtype()));
  const Tensor y = normalised("softmax", scores, axis, false);
  const auto rule = [axis](auto& g, auto& y) { return y * (g - sum(g * y, axis, {}, true)); };
  return record("softmax", y).wrt(scores, rule, y);
}

/// The logarithm of `softmax`, which stays finite where that rounds to zero.
/// @op in=nn.functional
Tensor log_softmax(const Tensor& x, int64_t axis /* = -1 */,
                   std::optional<DType> dtype /* = {} */) {
  const Tensor scores = astype(x, dtype.value_or(x.dtype()));
  const Tensor y = normalised("log_softmax", scores, axis, true);
  const auto rule = [axis](auto& g, auto& y) { return g - exp(y) * sum(g, axis, {}, true); };
  return record("log_softmax", y).wrt(scores, rule, y);
}

}  // namespace sampan
