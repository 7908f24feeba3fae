// Weights that are computed from other parameters, so that their size is under control.
#include "ops/precision.h"
#include "sampan/grad_mode.h"

namespace sampan {
namespace {

/// A matrix with one row for each position along `axis`, or a single row for none.
Tensor rows_along(std::string_view op, const Tensor& x, std::optional<int64_t> axis) {
  if (!axis) return reshape_exactly(x, {1, x.size()});
  require(x.ndim() > 0, op, "a 0-D weight has no axis");
  return flatten(unsqueeze(moveaxis(x, resolve_axis(op, *axis, x.ndim()), 0), 1), 1);
}

}  // namespace

/// The length of each slice of `weight` along `axis`, or of the whole.
/// @op internal
Tensor weight_lengths(const Tensor& weight, std::optional<int64_t> axis /* = {} */) {
  const Tensor lengths = hypot(vector_norm(rows_along("weight_norm", weight, axis), 2, 1), 1e-12);
  return axis ? lengths : squeeze(lengths, 0);
}

/// `direction` with its `weight_lengths` changed to `lengths`.
/// @op internal widens
Tensor weight_of_lengths(const Tensor& direction, const Tensor& lengths,
                         std::optional<int64_t> axis /* = {} */) {
  const Tensor own = weight_lengths(direction, axis);
  require(lengths.size() == own.size(), "weight_norm", "there must be ", own.size(),
          " lengths, got the shape ", lengths.shape());
  const Tensor factors = reshape_exactly(lengths, own.shape()) / own;
  if (!axis) return direction * factors;
  const int64_t rank = direction.ndim();
  return direction * along_axis(factors, resolve_axis("weight_norm", *axis, rank), rank);
}

/// `weight` over its largest singular value, as a matrix whose rows lie along `axis`. `u` and `v`
/// estimate the singular vectors, and are first improved in place by some power `iterations`.
/// @op state internal
Tensor spectrally_normalized(const Tensor& weight, const Tensor& u, const Tensor& v, int64_t axis,
                             int64_t iterations, double eps) {
  const Tensor wide = widened(weight), matrix = rows_along("spectral_norm", wide, axis);
  for (int64_t n = 0; n < iterations; ++n) {
    const NoGrad no_grad;
    const auto unit = [&](const Tensor& x) { return x / maximum(weight_lengths(x), eps); };
    set_value(v, narrowed(unit(matmul(widened(u), matrix)), v));
    set_value(u, narrowed(unit(matmul(matrix, v)), u));
  }
  // Copies, since the next call changes the vectors, perhaps before the backward pass.
  return narrowed(wide / sum(cast(u, wide.dtype()) * matmul(matrix, clone(v))), weight);
}

}  // namespace sampan
