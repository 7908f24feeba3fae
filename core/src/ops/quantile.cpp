// Medians and quantiles. NaN sorts last, so the numbers of a lane come first in its order.
#include "ops/lanes.h"
#include "ops/smooth.h"

namespace sampan {
namespace {

/// The lanes of `x` in order. An empty lane becomes one NaN, which is then its every quantile.
struct Ranking {
  Ranking(std::string_view op, const Tensor& x, const Axes& axes, bool skip_nan)
      : lanes(op, x, axes), values(lanes.elements()) {
    check_ordered(op, x);
    if (lanes.length() == 0) {
      require(is_inexact(x.dtype()), op, "the shape ", x.shape(), " has no element to choose");
      values = concat({values, lane_end(values, special::kNaN)}, -1);
    }
    order = argsort(values, -1, false, true);
    numbers = sum(!isnan(values), -1, {}, true);
    undefined = skip_nan ? numbers == 0 : numbers < values.shape(-1);
  }

  /// The positions of the elements of the given ranks, or of the first NaN where that decides.
  Tensor place(const Tensor& rank) const {
    return pick_in_lanes(order, where(undefined, numbers, minimum(rank, numbers - 1)));
  }
  Tensor value(const Tensor& rank) const { return pick_in_lanes(values, place(rank)); }

  Lanes lanes;
  Tensor values, order, numbers, undefined;
};

/// With `indexed`, the mode "min" also gives the positions.
Value middle(std::string_view op, const Tensor& x, const Axes& axes, bool keepdim,
             const std::string& mode, bool skip_nan, bool indexed) {
  require(mode == "avg" || mode == "min", op, R"(mode must be "avg" or "min", got ")", mode, "\"");
  const Ranking ranking(op, x, axes, skip_nan);
  const Lanes& lanes = ranking.lanes;
  const Tensor lower = floor_divide(ranking.numbers - 1, 2);
  if (mode == "min" && indexed) {
    // Among equal elements, Paddle names the one that its `topk` leaves in the middle.
    int64_t k = ranking.values.shape(-1) / 2 + 1;
    if (skip_nan && x.size() > 0) k = std::max<int64_t>(item(max(ranking.numbers)).integer(), 1);
    const Tensor leaders = std::get<1>(topk(detach(ranking.values), k, -1, false));
    const Tensor place =
        where(ranking.undefined, ranking.place(lower), pick_in_lanes(leaders, lower));
    return {lanes.reduced(pick_in_lanes(ranking.values, place), keepdim),
            lanes.reduced(where(ranking.undefined & skip_nan, -1, place), keepdim)};
  }
  const auto shared = [&](const Tensor& rank) {
    return shared_by_ties(op, detach(ranking.value(rank)), ranking.values, -1);
  };
  if (mode == "min") return lanes.reduced(shared(lower), keepdim);
  const auto half = [&](const Tensor& rank) { return astype(shared(rank), DType::Float64) / 2; };
  const Tensor halfway = half(lower) + half(floor_divide(ranking.numbers, 2));
  return lanes.reduced(astype(halfway, x.dtype()), keepdim);
}

Tensor interpolate(std::string_view op, const Ranking& ranking, const Tensor& rank,
                   const std::string& interpolation) {
  const auto at = [&](const Tensor& whole) { return ranking.value(cast(whole, DType::Int64)); };
  if (interpolation == "lower") return at(floor(rank));
  if (interpolation == "higher") return at(ceil(rank));
  if (interpolation == "nearest") return at(map(op, fn::Round(), rank));
  const Tensor below = at(floor(rank)), above = at(ceil(rank)), weight = frac(rank);
  if (interpolation == "midpoint") return below / 2 + above / 2;
  require(interpolation == "linear", op,
          R"(interpolation must be "linear", "lower", "higher", "midpoint" or "nearest", got ")",
          interpolation, "\"");
  // An infinite element has no distance from itself.
  return where(weight == 0, below, lerp(below, above, weight));
}

Tensor quantiles(std::string_view op, const Tensor& x, const std::vector<double>& q,
                 const Axes& axes, bool keepdim, const std::string& interpolation, bool skip_nan) {
  require(!q.empty(), op, "q must not be empty");
  for (const double share : q) {
    require(0 <= share && share <= 1, op, "q must be in [0, 1], got ", share);
  }
  const Ranking ranking(op, widened(x), axes, skip_nan);
  // In a long lane, a float32 rank would have no digits left for the weight.
  const DType dtype = ranking.lanes.length() > 4096 ? DType::Float64 : ranking.values.dtype();
  const Tensor rank = cast(Tensor::from(q), dtype) * cast(ranking.numbers - 1, dtype);
  const Tensor found = moveaxis(interpolate(op, ranking, rank, interpolation), -1, 0);
  Shape shape = ranking.lanes.reduced_shape(keepdim);
  if (q.size() > 1) shape.insert(shape.begin(), std::ssize(q));
  return narrowed(reshape_exactly(contiguous(found), shape), x);
}

}  // namespace

/// The middle element along `axis`, or of all, or NaN if there is one. Of two it takes the mean, or
/// in the mode "min" the lower, and then with an axis it also gives the positions.
/// @op method flow=reduction
OneOrMore median(const Tensor& x, std::optional<int64_t> axis /* = {} */,
                 bool keepdim /* = false */, const std::string& mode /* = "avg" */) {
  check_ordered("median", x);
  const bool as_float = mode == "avg" && x.dtype() != DType::Float64;
  return middle("median", as_float ? astype(x, DType::Float32) : x, axis ? Axes(*axis) : Axes(),
                keepdim, mode, false, axis.has_value());
}

/// `median` of the elements that are not NaN. A lane without one has the position -1. `axis` may be
/// a list, which gives no positions.
/// @op method flow=reduction
OneOrMore nanmedian(const Tensor& x, const Value& axis /* = {} */, bool keepdim /* = false */,
                    const std::string& mode /* = "avg" */) {
  Axes axes;
  if (!axis.as<None>()) {
    const Tensor listed = to_tensor(axis);
    require(listed.size() > 0 && listed.ndim() <= 1, "nanmedian",
            "axis must be an integer or a list of some, got ", describe(axis));
    axes = cast(listed, DType::Int64).to_vector<int64_t>();
    require(item(all(frac(listed) == 0)).integer() != 0, "nanmedian", "an axis must be whole");
  }
  return middle("nanmedian", x, axes, keepdim, mode, true, axis.as<Scalar>() != nullptr);
}

/// The value below which the share `q` of the elements lie, over `axis` or of all, or NaN if there
/// is one. Several shares give a new first axis.
/// @op method
Tensor quantile(const Tensor& x, const std::vector<double>& q, const Axes& axis /* = {} */,
                bool keepdim /* = false */, const std::string& interpolation /* = "linear" */) {
  return quantiles("quantile", x, q, axis, keepdim, interpolation, false);
}

/// `quantile` of the elements that are not NaN.
/// @op method
Tensor nanquantile(const Tensor& x, const std::vector<double>& q, const Axes& axis /* = {} */,
                   bool keepdim /* = false */, const std::string& interpolation /* = "linear" */) {
  return quantiles("nanquantile", x, q, axis, keepdim, interpolation, true);
}

}  // namespace sampan
