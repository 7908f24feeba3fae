// Exponentials that are summed. Each op first takes off the largest element, so none overflows.
#include "backend/backend.h"
#include "nn/gate.h"

namespace sampan {
namespace {

Tensor peak(std::string_view op, const Tensor& x, const Axes& axes) {
  return reduce(op, fn::Maximum(), x, axes, x.dtype());
}

/// The softmax of the float32 or float64 `scores`, or its logarithm, with no history.
Tensor normalised(std::string_view op, const Tensor& scores, int64_t axis, bool logarithm) {
  const Tensor x = detach(scores);
  if (resolve_axis(op, axis, x.ndim()) == x.ndim() - 1 && x.size() > 0) {
    Tensor y = allocate(op, x.shape(), x.dtype(), backend_of(x));
    if (backend_of(y).softmax(view_of(y), view_of(contiguous(x)), logarithm)) return y;
  }
  const Tensor shifted = x - peak(op, x, reduced_axes(op, x, axis));
  const Tensor weights = exp(shifted), total = sum(weights, axis, {}, true);
  return logarithm ? shifted - log(total) : weights * reciprocal(total);
}

/// A row that is all -inf or holds NaN gives NaN. The gradients are gated, so that such a row gets
/// zeros if the program leaves it out.
Tensor softmax_of(std::string_view op, const Tensor& x, int64_t axis, bool logarithm) {
  const Tensor scores = widened(floats(op, x)), y = normalised(op, scores, axis, logarithm);
  const auto rule = [=](auto& g, auto& y) {
    if (logarithm) return g - gated(exp(y), sum(g, axis, {}, true));
    return gated(y, g - sum(gated(y, g), axis, {}, true));
  };
  return narrowed(record(op, y).wrt(scores, rule, y), x);
}

}  // namespace

/// log(sum(exp(x))) over `axis`, or of all elements.
/// @op method flow=reduction
Tensor logsumexp(const Tensor& x, const Axes& axis /* = {} */, bool keepdim /* = false */) {
  const Axes axes = reduced_axes("logsumexp", x, axis);
  const Tensor wide = widened(x);
  const Tensor shift = nan_to_num(peak("logsumexp", wide, axes), 0, 0, 0);
  const Tensor total = sum(exp(wide - shift), axes, {}, true);
  // Where all the elements are -inf, the gradient is zero and not 0 / 0.
  const Tensor is_zero = total == 0,
               logs = where(is_zero, -HUGE_VAL, log(where(is_zero, 1, total)));
  return narrowed(drop_axes(logs + shift, axes, keepdim), x);
}

/// exp(x), scaled to add up to one along `axis`.
/// @layer Softmax(axis)
/// @op method inplace in=nn.functional flow=lane
Tensor softmax(const Tensor& x, int64_t axis /* = -1 */, std::optional<DType> dtype /* = {} */) {
  return softmax_of("softmax", astype(x, dtype.value_or(x.dtype())), axis, false);
}

/// `softmax` of -x, which gives the most weight to the smallest element.
/// @layer Softmin(axis)
/// @op in=nn.functional flow=lane
Tensor softmin(const Tensor& x, int64_t axis /* = -1 */, std::optional<DType> dtype /* = {} */) {
  return softmax(-floats("softmin", astype(x, dtype.value_or(x.dtype()))), axis);
}

/// The logarithm of `softmax`, which stays finite where that rounds to zero.
/// @layer LogSoftmax(axis)
/// @op in=nn.functional flow=lane
Tensor log_softmax(const Tensor& x, int64_t axis /* = -1 */,
                   std::optional<DType> dtype /* = {} */) {
  return softmax_of("log_softmax", astype(x, dtype.value_or(x.dtype())), axis, true);
}

}  // namespace sampan
