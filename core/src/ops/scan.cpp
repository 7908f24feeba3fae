// Running totals along an axis, and the differences that undo them.
#include "ops/lanes.h"
#include "ops/smooth.h"

namespace sampan {
namespace {

constexpr Slice kAllButFirst{1, {}, {}}, kAllButLast{{}, -1, {}}, kBackwards{{}, {}, -1};

/// With no axis, a scan runs through the flattened tensor. Paddle raises `E` for a bad one.
template <class E = IndexError>
Lanes scanned(std::string_view op, const Tensor& x, std::optional<int64_t> axis) {
  if (!axis) return {op, flatten(x), 0};
  const int64_t span = std::max<int64_t>(x.ndim(), 1);
  require<E>(-span <= *axis && *axis < span, op, "the shape ", x.shape(), " has no axis ", *axis);
  return {op, x, *axis};
}

/// Solves s[i] = g[i] + links[i] * s[i + 1] along the last axis, doubling its reach at each step.
/// It never divides, so a link may be zero.
Tensor carry_back(Tensor g, Tensor links) {
  for (int64_t reach = 1; reach < g.shape(-1); reach *= 2) {
    const Tensor carried = links * slice_lanes(g, {reach, {}, {}});
    g = concat({slice_lanes(g, {{}, -reach, {}}) + carried, slice_lanes(g, {-reach, {}, {}})}, -1);
    links = slice_lanes(links, {{}, -reach, {}}) * slice_lanes(links, {reach, {}, {}});
  }
  return g;
}

/// Among equal extremes, the latest is chosen.
std::tuple<Tensor, Tensor> running_extreme(std::string_view op, const fn::Fold& f, const Tensor& x,
                                           std::optional<int64_t> axis, DType dtype) {
  check_position_dtype(op, dtype);
  const Lanes lanes = scanned(op, x, axis);
  const Tensor& values = lanes.elements();
  const Tensor best = scan(op, f, values), leads = (values == best) | isnan(values);
  const Tensor places = scan(op, fn::Maximum(), where(leads, positions_along(values), 0));
  return {lanes.restore(tracks(values) ? pick_in_lanes(values, places) : best),
          lanes.restore(astype(places, dtype))};
}

/// Twice the area of each trapezoid, in the lanes of `heights`.
Tensor doubled_areas(std::string_view op, const Lanes& heights, const Tensor& x, const Operand& dx,
                     int64_t axis) {
  const Tensor& y = heights.elements();
  require(!x.defined() || !dx.defined(), op, "give x or dx, not both");
  require<TypeError>(is_inexact(y.dtype()) && (!x.defined() || is_inexact(x.dtype())), op,
                     "y and x must be of a float dtype");
  const Tensor sides = slice_lanes(y, kAllButFirst) + slice_lanes(y, kAllButLast);
  if (!x.defined()) {
    require(!dx.is_tensor() || dx.tensor().ndim() <= 1, op, "dx may have at most 1 axis");
    return dx.defined() ? multiply(sides, dx) : sides;
  }
  const Lanes points(op, x, x.ndim() == 1 ? 0 : axis);
  require(points.length() == heights.length() && (x.ndim() == 1 || x.ndim() == y.ndim()), op,
          "x needs a point for each of the ", heights.length(), " heights, got the shape ",
          x.shape());
  return sides * diff(points.elements());
}

}  // namespace

/// The running sum along `axis`, or through the flattened tensor. Integers add up in int64.
/// @op method flow=scan
Tensor cumsum(const Tensor& x, std::optional<int64_t> axis /* = {} */,
              std::optional<DType> dtype /* = {} */) {
  const DType natural = is_inexact(x.dtype()) ? x.dtype() : DType::Int64;
  const Lanes lanes = scanned("cumsum", astype(x, dtype.value_or(natural)), axis);
  const auto from_the_end = [](auto& g) {
    return slice_lanes(cumsum(slice_lanes(g, kBackwards), -1), kBackwards);
  };
  return lanes.restore(record("cumsum", scan("cumsum", fn::Add(), lanes.elements()))
                           .wrt(lanes.elements(), from_the_end));
}

/// `cumsum`, written back into `x`, which is flattened if there is no axis.
/// @op method
Tensor cumsum_(const Tensor& x, std::optional<int64_t> axis /* = {} */,
               std::optional<DType> dtype /* = {} */) {
  write_out(x, cumsum(x, axis, dtype.value_or(x.dtype())));
  return x;
}

/// The running product along `dim`, or through the flattened tensor.
/// @op method flow=scan
Tensor cumprod(const Tensor& x, std::optional<int64_t> dim /* = {} */,
               std::optional<DType> dtype /* = {} */) {
  const Tensor given = astype(x, dtype.value_or(x.dtype()));
  const Lanes lanes = scanned<ValueError>("cumprod", for_totals(without_half(given)), dim);
  const Tensor &factors = lanes.elements(), products = scan("cumprod", fn::Multiply(), factors);
  const auto rule = [](auto& g, auto& factors, auto& products) {
    const Tensor before = slice_lanes(concat({lane_end(products, 1), products}, -1), kAllButLast);
    return before * carry_back(g, slice_lanes(factors, kAllButFirst));
  };
  const Tensor totals =
      lanes.restore(record("cumprod", products).wrt(factors, rule, factors, products));
  return dtype ? astype(totals, *dtype) : as_totals("cumprod", totals, x.dtype());
}

/// `cumprod`, written back into `x`, which is flattened if there is no axis.
/// @op method
Tensor cumprod_(const Tensor& x, std::optional<int64_t> dim /* = {} */,
                std::optional<DType> dtype /* = {} */) {
  write_out(x, cumprod(Preserved(x)(x), dim, dtype.value_or(x.dtype())));
  return x;
}

/// The largest element so far along `axis`, or through the flattened tensor, and its position.
/// @op method flow=scan
std::tuple<Tensor, Tensor> cummax(const Tensor& x, std::optional<int64_t> axis /* = {} */,
                                  DType dtype /* = DType::Int64 */) {
  return running_extreme("cummax", fn::Maximum(), x, axis, dtype);
}

/// The smallest element so far along `axis`, or through the flattened tensor, and its position.
/// @op method flow=scan
std::tuple<Tensor, Tensor> cummin(const Tensor& x, std::optional<int64_t> axis /* = {} */,
                                  DType dtype /* = DType::Int64 */) {
  return running_extreme("cummin", fn::Minimum(), x, axis, dtype);
}

/// log(cumsum(exp(x))), without overflow on the way.
/// @op method flow=scan
Tensor logcumsumexp(const Tensor& x, std::optional<int64_t> axis /* = {} */,
                    std::optional<DType> dtype /* = {} */) {
  const Tensor given = astype(x, dtype.value_or(x.dtype()));
  const Lanes lanes = scanned("logcumsumexp", widened(given), axis);
  const Tensor &terms = lanes.elements(), totals = scan("logcumsumexp", fn::LogAddExp(), terms);
  const auto rule = [](auto& g, auto& terms, auto& totals) {
    // Terms of -inf at the start of a lane then get a gradient of zero, and not NaN.
    const Tensor finite = nan_to_num(totals, special::kNaN);
    return exp(terms - finite) * carry_back(g, exp(-diff(finite)));
  };
  return narrowed(lanes.restore(record("logcumsumexp", totals).wrt(terms, rule, terms, totals)),
                  given);
}

/// The differences of neighbours along `axis`, taken `n` times, with `prepend` and `append` joined
/// to `x` first.
/// @op method widens
Tensor diff(const Tensor& x, int64_t n /* = 1 */, int64_t axis /* = -1 */,
            const Tensor& prepend /* = {} */, const Tensor& append /* = {} */) {
  require(n >= 1, "diff", "n must be at least 1, got ", n);
  require(x.ndim() > 0, "diff", "a 0-D tensor has no neighbours");
  Tensors parts = {prepend, x, append};
  std::erase_if(parts, [](const Tensor& part) { return !part.defined(); });
  const Lanes lanes("diff", parts.size() == 1 ? x : concat(parts, axis), axis);
  const bool none_left = n >= lanes.length() || lanes.elements().size() == 0;
  if (none_left) return lanes.restore(clone(slice_lanes(lanes.elements(), {n, {}, {}})));
  Tensor y = lanes.elements();
  for (; n > 0; --n) {
    const Tensor later = slice_lanes(y, kAllButFirst), earlier = slice_lanes(y, kAllButLast);
    y = y.dtype() == DType::Bool ? later != earlier : later - earlier;
  }
  return lanes.restore(y);
}

/// The integral of `y` along `axis` by the trapezoid rule, at the points `x` or `dx` apart.
/// @op method widens
Tensor trapezoid(const Tensor& y, const Tensor& x /* = {} */, const Operand& dx /* = {} */,
                 int64_t axis /* = -1 */) {
  return sum(doubled_areas("trapezoid", Lanes("trapezoid", y, axis), x, dx, axis), -1) / 2;
}

/// `trapezoid` up to each point after the first.
/// @op method widens
Tensor cumulative_trapezoid(const Tensor& y, const Tensor& x /* = {} */,
                            const Operand& dx /* = {} */, int64_t axis /* = -1 */) {
  require(y.ndim() > 0, "cumulative_trapezoid", "a 0-D tensor has no axis to integrate along");
  const Lanes heights("cumulative_trapezoid", y, axis);
  const Tensor areas = doubled_areas("cumulative_trapezoid", heights, x, dx, axis);
  return heights.restore(cumsum(areas, -1) / 2);
}

}  // namespace sampan
