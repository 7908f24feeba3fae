#include "linalg/matrices.h"

namespace sampan {
namespace {

/// One weight for each observation. They are all 1 if none are given.
Tensor weights(std::string_view name, const Tensor& given, int64_t observations) {
  if (!given.defined()) return ones({observations}, DType::Float64);
  require(given.shape() == Shape{observations}, "cov", name, " needs one weight for each of ",
          observations, " observations, got ", given.shape());
  require(!is_complex(given) && !anywhere(precise(given) < 0), "cov", name,
          " must be real and not negative");
  return precise(given);
}

}  // namespace

/// The covariance of each pair of rows, or of columns without `rowvar`. `fweights` says how often
/// each observation was made and `aweights` how much it counts. `ddof` makes the estimate unbiased.
/// @op method in=linalg
Tensor cov(const Tensor& x, bool rowvar /* = true */, int64_t ddof /* = true */,
           const Tensor& fweights /* = {} */, const Tensor& aweights /* = {} */) {
  require(x.ndim() == 1 || x.ndim() == 2, "cov", "x must have one or two axes, got ", x.shape());
  Tensor rows = atleast_2d(precise(x));
  if (!rowvar && rows.shape(0) != 1) rows = t(rows);
  const Tensor repeats = weights("fweights", fweights, rows.shape(1));
  require(!anywhere(repeats != round(repeats)), "cov", "fweights must be whole numbers");
  const Tensor importance = weights("aweights", aweights, rows.shape(1));
  const Tensor w = repeats * importance, total = sum(w);
  require(w.size() == 0 || anywhere(total != 0), "cov", "the weights must not add up to zero");

  const Tensor deviations = rows - sum(rows * w, 1, {}, true) / total;
  const Tensor freedom = clip(total - ddof * sum(w * importance) / total, 0);
  return as_precise_as(squeeze(matmul(deviations * w, adjoint(deviations)) / freedom), x);
}

/// Pearson's correlation of each pair of rows, or of columns without `rowvar`.
/// @op method in=linalg
Tensor corrcoef(const Tensor& x, bool rowvar /* = true */) {
  const Tensor c = cov(precise(x), rowvar);
  if (c.ndim() == 0) return as_precise_as(c / c, x);
  const Tensor spreads = sqrt(real(diagonals(c))), r = c / unsqueeze(spreads, 1) / spreads;
  // Rounding may carry a perfect correlation past 1.
  return as_precise_as(is_complex(r) ? r : clip(r, -1, 1), x);
}

}  // namespace sampan
