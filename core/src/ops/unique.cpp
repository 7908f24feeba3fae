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

/// Which results are wanted besides the items.
struct Extras {
  bool index, inverse, counts;
  DType dtype;
};

/// The first item of each run of equal ones, when they are taken in `order` or else as they come.
Value first_of_runs(const Tensor& x, std::optional<int64_t> axis, const Tensor& items,
                    const Tensor& order, const Extras& wanted) {
  const int64_t n = items.shape(1);
  const bool is_sorted = order.defined();
  const Tensor taken = is_sorted ? index_select(items, order, 1) : items;
  const Tensor differs = slice_lanes(taken, {1, {}, {}}) != slice_lanes(taken, {{}, -1, {}});
  const Tensor opens = concat({ones({std::min<int64_t>(n, 1)}, DType::Bool),
                               items.shape(0) == 1 ? flatten(differs) : any(differs, 0)});
  const Tensor starts = true_positions(opens);
  const Tensor first = is_sorted ? index_select(order, starts) : starts;
  const Tensor source = axis && x.ndim() > 0 ? detach(x) : flatten(detach(x));
  Values results(1, index_select(source, first, axis.value_or(0)));
  const auto add = [&](const Tensor& extra) { results.emplace_back(astype(extra, wanted.dtype)); };
  if (wanted.index) add(first);
  if (wanted.inverse) {
    const Tensor runs = cumsum(opens) - 1;
    add(is_sorted ? scatter_along(runs, order, runs, 0) : runs);
  }
  if (wanted.counts) add(diff(starts, 1, 0, {}, lane_end(starts, n)));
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
  return first_of_runs(x, axis, items, dictionary_order(items),
                       {return_index, return_inverse, return_counts, dtype});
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
  return first_of_runs(x, axis, items, {}, {false, return_inverse, return_counts, dtype});
}

}  // namespace sampan
