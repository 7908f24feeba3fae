// Removing repeats, of elements or of whole slices along an axis. No NaN repeats another.
#include "ops/lanes.h"

namespace sampan {
namespace {

/// A matrix with a column for each item: an element of `x`, or a slice along `axis`.
Tensor unique_items(std::string_view op, const Tensor& x, std::optional<int64_t> axis) {
  if (!axis) return reshape_exactly(detach(x), {1, x.size()});
  const Tensor lanes = Lanes(op, detach(x), *axis).elements();
  const Shape rest(lanes.shape().begin(), lanes.shape().end() - 1);
  return reshape_exactly(lanes, {count(rest), lanes.shape(-1)});
}

/// The order of the columns as words in a dictionary. Each step ranks the keys within their row,
/// and merges the rows in pairs.
Tensor dictionary_order(Tensor keys) {
  const int64_t n = keys.shape(1);
  if (keys.size() == 0) return arange(n);
  while (keys.shape(0) > 1) {
    Tensor ranks = searchsorted(sort(keys), keys);
    if (ranks.shape(0) % 2 == 1) ranks = concat({ranks, zeros({1, n}, DType::Int64)});
    keys = index(ranks, {Slice{0, {}, 2}}) * n + index(ranks, {Slice{1, {}, 2}});
  }
  return argsort(flatten(keys), 0, false, true);
}

/// The runs of equal items, when those are taken in `order`.
struct Groups {
  Groups(const Tensor& items, const Tensor& order) {
    const int64_t n = items.shape(1);
    const Tensor ranks = arange(n), taken = index_select(items, order, 1);
    const Tensor opens = any(taken != index_select(taken, ranks - 1, 1), 0) | (ranks == 0);
    const Tensor starts = true_positions(opens);
    first = index_select(order, starts);
    inverse = scatter_along(ranks, order, cumsum(opens) - 1, 0);
    counts = diff(starts, 1, 0, {}, lane_end(starts, n));
  }

  /// The position of each run's first item, the run of each item, and the length of each run.
  Tensor first, inverse, counts;
};

/// The items at `first`, alone or in a list with those of `extras` that are wanted.
Value report(const Tensor& x, std::optional<int64_t> axis, const Tensor& first, DType dtype,
             std::initializer_list<std::pair<bool, Tensor>> extras) {
  const Tensor source = axis && x.ndim() > 0 ? detach(x) : flatten(detach(x));
  Values results(1, index_select(source, first, axis.value_or(0)));
  for (const auto& [wanted, extra] : extras) {
    if (wanted) results.emplace_back(astype(extra, dtype));
  }
  return results.size() == 1 ? results[0] : Value(results);
}

}  // namespace

/// The distinct elements, or slices along `axis`, always sorted. On request, also where each first
/// occurs, which of them each item of `x` is, and how often each occurs.
/// @op method
OneOrMore unique(const Tensor& x, bool return_index /* = false */,
                 bool return_inverse /* = false */, bool return_counts /* = false */,
                 std::optional<int64_t> axis /* = {} */, DType dtype /* = DType::Int64 */,
                 bool sorted /* = true */) {
  static_cast<void>(sorted);
  check_ordered("unique", x);
  check_position_dtype("unique", dtype);
  const Tensor items = unique_items("unique", x, axis);
  const auto [first, inverse, counts] = Groups(items, dictionary_order(items));
  return report(x, axis, first, dtype,
                {{return_index, first}, {return_inverse, inverse}, {return_counts, counts}});
}

/// The first of each run of equal elements, or slices along `axis`. On request, also the run of
/// each item of `x`, and the length of each run.
/// @op method
OneOrMore unique_consecutive(const Tensor& x, bool return_inverse /* = false */,
                             bool return_counts /* = false */,
                             std::optional<int64_t> axis /* = {} */,
                             DType dtype /* = DType::Int64 */) {
  check_position_dtype("unique_consecutive", dtype);
  const Tensor items = unique_items("unique_consecutive", x, axis);
  const auto [first, inverse, counts] = Groups(items, arange(items.shape(1)));
  return report(x, axis, first, dtype, {{return_inverse, inverse}, {return_counts, counts}});
}

}  // namespace sampan
