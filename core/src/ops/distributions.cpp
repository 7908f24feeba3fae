// Draws from the named distributions.
#include <limits>
#include <numbers>

#include "ops/random.h"

namespace sampan {
namespace {

template <class E = ValueError>
void check_range(std::string_view op, std::string_view what, const Tensor& x, double most) {
  const Tensor wide = astype(detach(x), DType::Float64);
  if (item(all((wide >= 0) & (wide <= most))).integer()) return;
  fail<E>(op, what, " must be from 0 to ", most, ", got values from ", item(min(wide)).real(),
          " to ", item(max(wide)).real());
}

/// Parameters as the kernels read them. Beyond `most`, a rejection loop could not be trusted to
/// end.
Tensor parameters(std::string_view op, std::string_view what, const Tensor& x, double most) {
  check_float(op, x);
  check_range(op, what, x, most);
  return contiguous(astype(detach(x), compute_dtype(x.dtype())));
}

/// The log-factorials of larger counts are too coarse to accept or reject a draw by.
constexpr double kMostCount = 1e12;

/// Numbers in [0, 1) in the shape of `x`, at the precision in which it is computed.
Tensor units_like(std::string_view op, const Tensor& x, bool in_float64 = false) {
  check_float(op, x);
  const DType dtype = in_float64 ? DType::Float64 : compute_dtype(x.dtype());
  return sample(op, draw::Uniform{0, 1}, x.shape(), dtype, backend_of(x));
}

/// Without replacement, the winners of a race in which each weight is a rate. With it, the places
/// of uniform numbers among the running sums.
Tensor choose_as_pytorch(const Tensor& weights, const Shape& shape, bool replacement) {
  if (!replacement || shape.back() == 1)
    return std::get<1>(topk(weights / exponential_(zeros_like(weights)), shape.back()));
  const Tensor sums = cumsum(astype(weights, DType::Float64), -1);
  return searchsorted(sums / max(sums, -1, true), rand(shape, DType::Float64));
}

Tensor refill(std::string_view op, const Tensor& x, const Tensor& draws) {
  overwrite(op, x, draws);
  return x;
}

}  // namespace

/// Fills `x` as `uniform` would.
/// @op method internal
Tensor uniform_(const Tensor& x, std::optional<double> min /* = {} */, double max /* = 1.0 */,
                int64_t seed /* = 0 */) {
  return refill("uniform_", x, uniform(x.shape(), x.dtype(), min, max, seed));
}

/// 1 with the probabilities in `x`, or with the probability `p` if it is given, and otherwise 0.
/// @op
Tensor bernoulli(const Tensor& x, std::optional<double> p /* = {} */) {
  const Tensor chance = p ? full_like(x, *p, without_half(x.dtype())) : x;
  check_float("bernoulli", x);
  check_range<IndexError>("bernoulli", "probabilities", chance, 1);
  return astype(units_like("bernoulli", x) < astype(chance, compute_dtype(x.dtype())), x.dtype());
}

/// Fills `x` with 1 with the probability `p`, and otherwise with 0.
/// @op method
Tensor bernoulli_(const Tensor& x, const Operand& p /* = 0.5 */) {
  check_float("bernoulli_", x);
  const Tensor units = units_like("bernoulli_", x, in_pytorch() && !p.is_tensor());
  const Tensor chance = as_dtype(p, units.dtype());
  check_range("bernoulli_", "probabilities", chance, 1);
  return refill("bernoulli_", x, units < chance);
}

/// Fills `x` with waiting times between events that come at the rate `lam`.
/// @op method internal
Tensor exponential_(const Tensor& x, double lam /* = 1.0 */) {
  require(lam > 0, "exponential_", "lam must be positive, got ", lam);
  const Tensor units = units_like("exponential_", x, in_pytorch());
  return refill("exponential_", x, log(1 - units) * (-1 / as_drawn(lam)));
}

/// Random floats whose logarithms are what `normal` would give.
/// @op widens
Tensor log_normal(const Operand& mean /* = 1.0 */, const Operand& std /* = 2.0 */,
                  std::optional<Shape> shape /* = {} */) {
  return exp(normal(mean, std, std::move(shape)));
}

/// Fills `x` with random floats whose logarithms are normal.
/// @op method
Tensor log_normal_(const Tensor& x, double mean /* = 1.0 */, double std /* = 2.0 */) {
  return refill("log_normal_", x, exp(normal_(zeros_like(x, without_half(x.dtype())), mean, std)));
}

/// Fills `x` with random floats from the Cauchy distribution around `loc`.
/// @op method
Tensor cauchy_(const Tensor& x, const Operand& loc /* = 0 */, const Operand& scale /* = 1 */) {
  check_float("cauchy_", x);
  // Paddle's angles are normal. Wrapped around the tangent's period, they are even to within 1e-8.
  const DType wide = without_half(x.dtype());
  const Tensor slopes = tan((randn_like(x, wide) - 0.5) * std::numbers::pi);
  return refill("cauchy_", x, slopes * as_dtype(scale, wide) + as_dtype(loc, wide));
}

/// Fills `x` with waiting times for a success of probability `probs`. As in Paddle they are not
/// rounded: their ceilings are the numbers of trials.
/// @op method
Tensor geometric_(const Tensor& x, const Operand& probs) {
  check_float("geometric_", x);
  const Tensor chance = as_dtype(probs, compute_dtype(x.dtype()));
  check_range("geometric_", "probabilities", chance, 1);
  const Tensor units =
      maximum(units_like("geometric_", x, in_pytorch()), std::numeric_limits<float>::min());
  return refill("geometric_", x, log(units) / log1p(-chance));
}

/// Counts of events whose means are in `x`. The gradient is 0.
/// @op
Tensor poisson(const Tensor& x) {
  const Tensor mean = parameters("poisson", "means", x, kMostCount);
  const draw::Poisson counts{view_of(mean)};
  return record("poisson", sample("poisson", counts, x.shape(), x.dtype(), backend_of(x)))
      .wrt(x, [](auto& g) { return zeros_like(g); });
}

/// Random floats from the gamma distributions of scale 1 whose shapes are in `x`.
/// @op
Tensor standard_gamma(const Tensor& x) {
  const Tensor shape = parameters("standard_gamma", "shapes", x, 1e30);
  return sample("standard_gamma", draw::Gamma{view_of(shape)}, x.shape(), x.dtype(), backend_of(x));
}

/// The number of successes in `count` trials, each of which has the probability `prob`.
/// @op
Tensor binomial(const Tensor& count, const Tensor& prob) {
  const Shape shape = common_shape("binomial", count.shape(), prob.shape());
  const Tensor p = parameters("binomial", "probabilities", broadcast("binomial", prob, shape), 1);
  const Tensor n = parameters("binomial", "counts",
                              broadcast("binomial", astype(count, p.dtype()), shape), kMostCount);
  return sample("binomial", draw::Binomial{view_of(n), view_of(p)}, shape, DType::Int64,
                backend_of(p));
}

/// Random positions in each row of `x`, whose elements are their weights.
/// @op method
Tensor multinomial(const Tensor& x, int64_t num_samples /* = 1 */, bool replacement /* = false */) {
  require(x.ndim() == 1 || x.ndim() == 2, "multinomial", "x must have 1 or 2 axes, got ",
          x.shape());
  require(num_samples > 0, "multinomial", "num_samples must be positive, got ", num_samples);
  const Tensor weights = parameters("multinomial", "weights", x, std::numeric_limits<float>::max());
  const int64_t needed = replacement ? 1 : num_samples;
  require(item(all(sum(weights > 0, -1) >= needed)).integer(), "multinomial",
          "each row needs at least ", needed, " weights above 0");
  Shape shape = x.shape();
  shape.back() = num_samples;
  if (in_pytorch()) return choose_as_pytorch(weights, shape, replacement);
  return sample("multinomial", draw::Categories{view_of(weights), replacement}, shape, DType::Int64,
                backend_of(x));
}

}  // namespace sampan
