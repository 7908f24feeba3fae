// Lengths of vectors, and the distances and angles between them.
#include "nn/gate.h"

namespace sampan {

/// `x` divided by its `p`-norm along `axis`, or by `epsilon` if that is larger.
/// @op widens in=nn.functional
Tensor normalize(const Tensor& x, double p /* = 2.0 */, int64_t axis /* = 1 */,
                 double epsilon /* = 1e-12 */) {
  return floats("normalize", x) / maximum(vector_norm(x, p, axis, true), epsilon);
}

/// The `p`-norm of x - y + epsilon along the last axis.
/// @layer PairwiseDistance
/// @op widens in=nn.functional
Tensor pairwise_distance(const Tensor& x, const Tensor& y, double p /* = 2.0 */,
                         double epsilon /* = 1e-6 */, bool keepdim /* = false */) {
  return vector_norm(floats("pairwise_distance", x) - y + epsilon, p, -1, keepdim);
}

/// The cosine of the angle between vectors along `axis`. The product of their lengths is raised to
/// `eps`.
/// @layer CosineSimilarity private
/// @op in=nn.functional
Tensor cosine_similarity(const Tensor& x1, const Tensor& x2, int64_t axis /* = 1 */,
                         double eps /* = 1e-8 */) {
  constexpr std::string_view op = "cosine_similarity";
  const Shape shape = common_shape(op, x1.shape(), x2.shape());
  const Tensor a = broadcast(op, widened(floats(op, x1)), shape);
  const Tensor b = broadcast(op, widened(floats(op, x2)), shape);
  const Tensor lengths = vector_norm(a, 2, axis) * vector_norm(b, 2, axis);
  const auto unit = [&](const Tensor& x) { return normalize(x, 2, axis, eps); };
  const Tensor cosines = has_overflowed(lengths) ? sum(unit(a) * unit(b), axis)
                                                 : vecdot(a, b, axis) / maximum(lengths, eps);
  return astype(cosines, result_dtype(op, x1, x2));
}

}  // namespace sampan
