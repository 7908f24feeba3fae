// Counting elements in bins.
#include "ops/lanes.h"
#include "ops/smooth.h"

namespace sampan {
namespace {

struct Range {
  double low = 0, high = 0;
};

/// From the smallest element to the largest, without NaN.
Range range_of(const Tensor& x) {
  const Tensor numbers = index(detach(x), {!isnan(x)});
  if (numbers.size() == 0) return {};
  return {item(min(numbers)).real(), item(max(numbers)).real()};
}

/// A range of no width grows by `margin` on each side.
Range checked(std::string_view op, Range range, int64_t bins, double margin) {
  require(bins >= 1, op, "there must be at least 1 bin, got ", bins);
  check_shape(op, {bins});
  require(range.low <= range.high && std::isfinite(range.high - range.low), op,
          "the range must be finite and must not run backwards, got ", range.low, " to ",
          range.high);
  return range.low == range.high ? Range{range.low - margin, range.high + margin} : range;
}

Tensor even_edges(std::string_view op, Range given, int64_t bins, DType dtype) {
  const auto [low, high] = checked(op, given, bins, 0.5);
  const Tensor steps = arange(0, bins + 1, 1, DType::Float64);
  // A last edge that was rounded down would leave the largest element out.
  return astype(where(steps < bins, low + steps * (high - low) / bins, high), dtype);
}

/// How many of the 1-D `bin`, or how much of their `weights`, fall in each of `size` bins. Only
/// those that are `inside` count.
Tensor tally(const Tensor& bin, const Tensor& inside, const Tensor& weights, int64_t size) {
  const Tensor terms = weights.defined() ? where(inside, flatten(weights), 0)  //
                                         : cast(inside, DType::Int64);
  return scatter_along(zeros({size}, terms.dtype()), where(inside, bin, 0), terms, 0, true);
}

/// The edges along one axis of `histogramdd`, which `bins` either lists or counts.
Tensor edges_from(const Value& bins, const Tensor& coordinates, std::optional<Range> range) {
  if (const auto* number = bins.as<Scalar>(); number && number->is_whole()) {
    return even_edges("histogramdd", range ? *range : range_of(coordinates), number->integer(),
                      coordinates.dtype());
  }
  require(bins.as<Tensor>() || bins.as<Values>(), "histogramdd",
          "each item of bins must be an integer or the edges, got ", describe(bins));
  Tensor edges = to_tensor(bins, coordinates.dtype());
  require(edges.ndim() == 1 && edges.size() >= 2 && item(all(diff(edges) >= 0)).integer() != 0,
          "histogramdd", "edges must be a rising sequence of at least 2 numbers");
  return edges;
}

}  // namespace

/// How often each integer from 0 up occurs in the 1-D `x`, or the sum of its `weights`.
/// @op method
Tensor bincount(const Tensor& x, const Tensor& weights /* = {} */, int64_t minlength /* = 0 */) {
  const Tensor bin = as_index("bincount", x);
  require(x.ndim() == 1, "bincount", "x must be 1-D, got the shape ", x.shape());
  require(minlength >= 0, "bincount", "minlength must not be negative, got ", minlength);
  int64_t size = minlength;
  if (x.size() > 0) {
    const int64_t low = item(min(bin)).integer(), high = item(max(bin)).integer();
    require(low >= 0, "bincount", "elements must not be negative, got ", low);
    check_shape("bincount", {high});
    size = std::max(size, high + 1);
  }
  if (!weights.defined())
    return scatter_along(zeros({size}, DType::Int64), bin, constant(1, DType::Int64), 0, true);
  require(weights.shape() == x.shape(), "bincount", "weights must have the shape of x, ", x.shape(),
          ", got ", weights.shape());
  const DType dtype = is_inexact(weights.dtype()) ? weights.dtype() : DType::Float64;
  return scatter_along(zeros({size}, dtype), bin, weights, 0, true);
}

/// The counts in `bins` equal bins from `min` to `max`, or over the elements' range if those are
/// equal. With `weight` or `density` they are float32.
/// @op method
Tensor histogram(const Tensor& input, int64_t bins /* = 100 */, double min /* = 0.0 */,
                 double max /* = 0.0 */, const Tensor& weight /* = {} */,
                 bool density /* = false */) {
  check_ordered("histogram", input);
  if (weight.defined()) {
    require(weight.shape() == input.shape(), "histogram",
            "weight must have the shape of the input, ", input.shape(), ", got ", weight.shape());
  }
  const Tensor flat = flatten(detach(input));
  const Tensor x = is_inexact(flat.dtype()) ? widened(flat) : cast(flat, DType::Float64);
  const auto [low, high] =
      checked("histogram", min == max ? range_of(x) : Range{min, max}, bins, 1);
  // Paddle's order of steps, on which the bin of an element at an edge depends.
  const Tensor width = as_dtype(high, x.dtype()) - low;
  const Tensor bin = clip(cast(nan_to_num((x - low) * bins / width), DType::Int64), 0, bins - 1);
  const Tensor weights = weight.defined() ? astype(weight, DType::Float32) : weight;
  const Tensor counts = tally(bin, (x >= low) & (x <= high), weights, bins);
  if (!density) return counts;
  const Tensor mass = astype(counts, DType::Float32);
  return mass / ((high - low) / static_cast<double>(bins)) / sum(mass);
}

/// The `bins + 1` edges of equal bins from `min` to `max`, or over the elements' range if both are
/// 0.
/// @op method
Tensor histogram_bin_edges(const Tensor& input, int64_t bins /* = 100 */, double min /* = 0.0 */,
                           double max /* = 0.0 */) {
  check_ordered("histogram_bin_edges", input);
  const Range range = min == 0 && max == 0 ? range_of(flatten(input)) : Range{min, max};
  return even_edges("histogram_bin_edges", range, bins, default_dtype());
}

/// The histogram of the points along the last axis of `x`, and its edges. `bins` is a count, or for
/// each coordinate a count or the edges. `ranges` lists each coordinate's two ends.
/// @op method widens
std::tuple<Tensor, Value> histogramdd(const Tensor& x, const Value& bins /* = 10 */,
                                      const std::vector<double>& ranges /* = {} */,
                                      bool density /* = false */,
                                      const Tensor& weights /* = {} */) {
  require<TypeError>(is_floating_point(x), "histogramdd", "x must be of a float dtype, got ",
                     x.dtype());
  require<AssertionError>(x.ndim() >= 2 && 0 < x.shape(-1) && x.shape(-1) <= kMaxRank,
                          "histogramdd", "x must hold points of 1 to ", kMaxRank,
                          " coordinates along the last of several axes, got the shape ", x.shape());
  const int64_t dimensions = x.shape(-1);
  const Values each = bins.as<Values>() ? *bins.as<Values>() : Values(dimensions, bins);
  require<AssertionError>(std::ssize(each) == dimensions, "histogramdd", "bins needs ", dimensions,
                          " items, got ", each.size());
  require<AssertionError>(ranges.empty() || std::ssize(ranges) == 2 * dimensions, "histogramdd",
                          "ranges needs ", 2 * dimensions, " numbers, got ", ranges.size());
  const Shape batch(x.shape().begin(), x.shape().end() - 1);
  require<AssertionError>(!weights.defined() || weights.shape() == batch, "histogramdd",
                          "weights must have the shape ", batch);

  Values all_edges;
  Shape shape;
  Tensor bin = zeros({}, DType::Int64), inside = full({}, true), volume = ones({}, x.dtype());
  for (int64_t d = 0; d < dimensions; ++d) {
    const Tensor along = flatten(narrow(detach(x), -1, d, 1));
    std::optional<Range> range;
    if (!ranges.empty()) range = {ranges[2 * d], ranges[2 * d + 1]};
    const Tensor edges = edges_from(each[d], along, range);
    const int64_t size = edges.size() - 1;
    // Among the inner edges alone, the last bin includes its end.
    bin = bin * size + bucketize(along, narrow(edges, 0, 1, size - 1), false, true);
    inside = inside & (along >= narrow(edges, 0, 0, 1)) & (along <= narrow(edges, 0, size, 1));
    if (density) volume = unsqueeze(volume, -1) * diff(edges);
    shape.push_back(size);
    all_edges.emplace_back(edges);
  }
  check_shape("histogramdd", shape);
  const Tensor counts =
      astype(reshape_exactly(tally(bin, inside, weights, count(shape)), shape), x.dtype());
  return {density ? counts / volume / sum(counts) : counts, all_edges};
}

}  // namespace sampan
