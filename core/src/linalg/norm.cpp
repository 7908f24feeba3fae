#include <cmath>

#include "linalg/matrices.h"
#include "ops/precision.h"

namespace sampan {
namespace {

/// The largest or smallest of magnitudes, which is 0 if there are none.
Tensor extreme_norm(const Tensor& sizes, bool largest, const Axes& axes, bool keepdim) {
  if (sizes.size() == 0) return sum(sizes, axes, {}, keepdim);
  return largest ? max(sizes, axes, keepdim) : min(sizes, axes, keepdim);
}

bool is_named(const Value& p, std::string_view name) {
  return p.as<std::string>() && *p.as<std::string>() == name;
}

/// The order of a norm as a number, or NaN if it is not one.
double order_in(const Value& p) {
  if (p.as<None>() || p.as<Omitted>()) return 2;
  const auto* number = p.as<Scalar>();
  return number && number->kind() != Kind::Complex ? number->real() : std::nan("");
}

}  // namespace

/// The `p`-norm of the elements over `axis`, or of all. Order 0 counts those that are not zero.
/// @op in=linalg flow=reduction
Tensor vector_norm(const Tensor& x, double p /* = 2.0 */, const Axes& axis /* = {} */,
                   bool keepdim /* = false */, std::optional<DType> dtype /* = {} */) {
  require(!std::isnan(p), "vector_norm", "p must be a number, got nan");
  const Axes axes = reduced_axes("vector_norm", x, axis);
  const Tensor given = astype(x, dtype.value_or(x.dtype())), wide = widened(given);
  const auto total = [&](const Tensor& terms) { return sum(terms, axes, {}, true); };
  const auto root = [&](const Tensor& of) {
    return power(p == 2 ? sum_of_products(of, of, axes) : total(power(of, p)), 1 / p);
  };
  const Tensor sizes = p == 2 && !is_complex(wide) ? wide : abs(wide);
  const Tensor norms = p == 0          ? total(sign(sizes))
                       : std::isinf(p) ? extreme_norm(sizes, p > 0, axes, true)
                                       : norm_in_range(sizes, p, axes, root);
  return as_precise_as(drop_axes(norms, axes, keepdim), given);
}

/// A norm of the matrices in the two axes: "fro", "nuc", or the one that the vector norm of order
/// 1, 2 or infinity induces. A negative order takes the least where the positive takes the most.
/// @op in=linalg flow=reduction
Tensor matrix_norm(const Tensor& x, const Value& p /* = "fro" */, const Axes& axis /* = {-2, -1} */,
                   bool keepdim /* = false */) {
  require(axis.size() == 2 && x.ndim() >= 2, "matrix_norm", "a matrix needs two axes, got ", axis,
          " of ", x.shape());
  if (is_half(x.dtype())) return narrowed(matrix_norm(widened(x), p, axis, keepdim), x);
  const Axes axes = resolve_axes("matrix_norm", axis, x.ndim());
  if (is_named(p, "fro")) return vector_norm(x, 2, axes, keepdim);
  const double order = order_in(p), size = std::abs(order);
  if (size == 1 || std::isinf(size)) {
    const Tensor sums = vector_norm(x, 1, axes[size == 1 ? 0 : 1], true);
    return extreme_norm(sums, order > 0, axes, keepdim);
  }
  require(size == 2 || is_named(p, "nuc"), "matrix_norm",
          "p must be 'fro', 'nuc', or 1, 2 or inf of either sign, got ", describe(p));
  const Tensor values = svdvals(moveaxis(x, axes, {-2, -1}));
  const Tensor result = size == 2 ? extreme_norm(values, order > 0, -1, false) : sum(values, -1);
  Shape kept = x.shape();
  kept[axes[0]] = kept[axes[1]] = 1;
  return keepdim ? reshape_exactly(result, kept) : result;
}

/// `matrix_norm` if `axis` names two axes or `p` is "nuc", and otherwise `vector_norm`.
/// @op method in=paddle,linalg flow=reduction
Tensor norm(const Tensor& x, const Value& p /* = {} */, const Axes& axis /* = {} */,
            bool keepdim /* = false */, std::optional<DType> dtype /* = {} */) {
  const Tensor given = astype(x, dtype.value_or(x.dtype()));
  if (is_named(p, "fro") && axis.size() < 2) return vector_norm(given, 2, axis, keepdim);
  // Paddle 2 takes a matrix as one long vector.
  if (p.as<std::string>() || (axis.size() == 2 && call_dialect() != Dialect::Paddle2)) {
    return matrix_norm(given, p, axis.empty() ? all_axes(x.ndim()) : axis, keepdim);
  }
  require(!std::isnan(order_in(p)), "norm", "p must be a number, 'fro' or 'nuc', got ",
          describe(p));
  return vector_norm(given, order_in(p), axis, keepdim);
}

/// The condition number: the norm of each matrix times that of its inverse.
/// @op method in=linalg
Tensor cond(const Tensor& x, const Value& p /* = {} */) {
  const double order = order_in(p);
  const Tensor a = std::abs(order) == 2 ? matrices("cond", x) : square_matrices("cond", x);
  if (std::abs(order) != 2) return as_precise_as(matrix_norm(a, p) * matrix_norm(inverse(a), p), x);
  const Tensor values = svdvals(a), above = extreme_norm(values, order > 0, -1, false);
  return as_precise_as(a.size() == 0 ? above : above / extreme_norm(values, order < 0, -1, false),
                       x);
}

/// `x` with each slice along `axis` scaled down, if need be, to a `p`-norm of `max_norm`.
/// @op method inplace widens
Tensor renorm(const Tensor& x, double p, int64_t axis, double max_norm) {
  require(axis >= -x.ndim() && axis < x.ndim(), "renorm", "axis ", axis, " is out of range for ",
          x.shape());
  require(p > 0 && max_norm >= 0, "renorm", "p must be positive and max_norm not negative, got ", p,
          " and ", max_norm);
  Axes others = all_axes(x.ndim());
  others.erase(others.begin() + resolve_axis("renorm", axis, x.ndim()));
  const Tensor sizes = others.empty() ? abs(inexact(x)) : vector_norm(x, p, others, true);
  const Tensor is_long = sizes > max_norm;
  return inexact(x) * where(is_long, max_norm / where(is_long, sizes, 1), 1);
}

/// The `p`-norm of the difference of `x` and `y`.
/// @op method widens
Tensor dist(const Tensor& x, const Tensor& y, double p /* = 2 */) {
  return vector_norm(inexact(x) - inexact(y), p);
}

/// The `p`-norm distance from each row of `x` to each row of `y`. Euclidean distances among more
/// than 25 rows come from a matrix product, unless `compute_mode` says otherwise.
/// @op method widens
Tensor cdist(const Tensor& x, const Tensor& y, double p /* = 2.0 */,
             const std::string& compute_mode /* = "use_mm_for_euclid_dist_if_necessary" */) {
  const bool always = compute_mode == "use_mm_for_euclid_dist";
  const bool if_large = compute_mode == "use_mm_for_euclid_dist_if_necessary";
  require(always || if_large || compute_mode == "donot_use_mm_for_euclid_dist", "cdist",
          "there is no compute_mode '", compute_mode, "'");
  require<AssertionError>(x.ndim() >= 2 && y.ndim() >= 2 && x.shape(-1) == y.shape(-1), "cdist",
                          "both sides must be matrices with rows of one length, got ", x.shape(),
                          " and ", y.shape());
  require<AssertionError>(p >= 0, "cdist", "p must not be negative, got ", p);
  require<TypeError>(!is_complex(x) && !is_complex(y), "cdist", "the points must be real");
  if (p != 2 || !(always || (if_large && std::max(x.shape(-2), y.shape(-2)) > 25))) {
    return vector_norm(unsqueeze(inexact(x), -2) - unsqueeze(inexact(y), -3), p, -1);
  }
  // In float64, since the terms cancel for points that are close.
  const Tensor a = precise(x), b = matrix_transpose(precise(y));
  const Tensor squares = sum(a * a, -1, {}, true) + sum(b * b, -2, {}, true) - 2 * matmul(a, b);
  return astype(power(clip(squares, 0), 0.5), result_dtype("cdist", inexact(x), inexact(y)));
}

/// The `p`-norm distance between each pair of rows, in the order (0, 1), (0, 2) … (1, 2) …
/// @op widens
Tensor pdist(const Tensor& x, double p /* = 2.0 */) {
  require<AssertionError>(x.ndim() == 2, "pdist", "x must be a matrix, got ", x.shape());
  if (p == 2 && is_floating_point(x) && !tracks(x) && x.size() > x.shape(1)) {
    check_shape("pdist", {x.shape(0), x.shape(0)});
    Tensor out = allocate("pdist", {x.shape(0) * (x.shape(0) - 1) / 2}, x.dtype(), backend_of(x));
    if (backend_of(x).pair_distances(view_of(out), view_of(contiguous(x)))) return out;
  }
  const Tensors pairs = unbind(triu_indices(x.shape(0), x.shape(0), 1));
  const Tensor points = inexact(x);
  return vector_norm(index_select(points, pairs[0]) - index_select(points, pairs[1]), p, -1);
}

}  // namespace sampan
