// Elements by rank. NaN ranks above every number.
#include "backend/cpu/cpu.h"
#include "ops/lanes.h"

namespace sampan {
namespace {

Tensor stable_order(std::string_view op, const Tensor& x, bool descending) {
  check_ordered(op, x);
  Tensor order = allocate(op, x.shape(), DType::Int64, backend_of(x));
  backend_of(x).argsort(view_of(order), view_of(x), descending);
  return order;
}

/// At least the first `k` positions of `stable_order`.
Tensor leaders_on(GpuBackend& gpu, std::string_view op, const Tensor& x, int64_t k,
                  bool descending) {
  check_ordered(op, x);
  Shape shape = x.shape();
  shape.back() = k;
  Tensor order = allocate(op, shape, DType::Int64, gpu);
  return gpu.top_k(view_of(order), view_of(x), descending) ? order
                                                           : stable_order(op, x, descending);
}

bool has_ties(const Tensor& ranked) {
  const Tensor later = slice_lanes(ranked, {1, {}, {}}),
               earlier = slice_lanes(ranked, {{}, -1, {}});
  return item(any((later == earlier) | (isnan(later) & isnan(earlier)))).integer() != 0;
}

/// The positions that order each lane, or at least its first `k`. Equal elements stay as they came
/// on a GPU, and as Paddle 2's pages show.
Tensor order_of(std::string_view op, const Lanes& lanes, Ordering ordering,
                bool descending = false) {
  const Tensor x = detach(lanes.elements());
  if (ordering.goal == Ordering::Stable || x.size() == 0) return stable_order(op, x, descending);
  if (GpuBackend* gpu = as_gpu(backend_of(x))) {
    return ordering.goal == Ordering::Whole ? stable_order(op, x, descending)
                                            : leaders_on(*gpu, op, x, ordering.k, descending);
  }
  if (call_dialect() == Dialect::Paddle2) return stable_order(op, x, descending);
  Shape shape = x.shape();
  if (ordering.goal == Ordering::Whole) {
    // A radix sort is the quicker, and without ties there is only one order.
    Tensor order = stable_order(op, x, descending);
    if (!has_ties(pick_in_lanes(x, order))) return order;
  } else {
    check_ordered(op, x);
    shape.back() = ordering.k;
  }
  Tensor order = allocate(op, shape, DType::Int64, backend_of(x));
  // Every back end that is not a GPU's has its elements in main memory.
  cpu_backend().unstable_argsort(view_of(order), view_of(x), ordering, descending);
  return order;
}

void check_rank(std::string_view op, const Lanes& lanes, int64_t k) {
  require(1 <= k && k <= lanes.length(), op, "k must be at least 1 and at most the axis's size, ",
          lanes.length(), ", got ", k);
}

/// The one element of each lane that `places` names, and those places.
std::tuple<Tensor, Tensor> chosen(const Lanes& lanes, const Tensor& places, bool keepdim) {
  return {lanes.reduced(pick_in_lanes(lanes.elements(), places), keepdim),
          lanes.reduced(clone(places), keepdim)};
}

}  // namespace

/// The positions that sort `x` along `axis`. If `stable`, equal elements keep their order.
/// @op method flow=ordering
Tensor argsort(const Tensor& x, int64_t axis /* = -1 */, bool descending /* = false */,
               bool stable /* = false */) {
  const Lanes lanes("argsort", x, axis);
  return lanes.restore(
      order_of("argsort", lanes, {stable ? Ordering::Stable : Ordering::Whole}, descending));
}

/// `x` sorted along `axis`. If `stable`, equal elements keep their order.
/// @op method flow=ordering
Tensor sort(const Tensor& x, int64_t axis /* = -1 */, bool descending /* = false */,
            bool stable /* = false */) {
  const Lanes lanes("sort", x, axis);
  // Only a gradient can tell equal elements apart.
  const Ordering ordering{stable || !tracks(x) ? Ordering::Stable : Ordering::Whole};
  return lanes.restore(
      pick_in_lanes(lanes.elements(), order_of("sort", lanes, ordering, descending)));
}

/// `x` sorted along its first axis.
/// @op method
Tensor msort(const Tensor& x) { return sort(x, 0); }

/// The `k` largest or smallest elements along `axis`, or the last one, and their positions.
/// @op method flow=ordering
std::tuple<Tensor, Tensor> topk(const Tensor& x, int64_t k, std::optional<int64_t> axis /* = {} */,
                                bool largest /* = true */, bool sorted /* = true */) {
  const Lanes lanes("topk", x, axis.value_or(-1));
  check_rank("topk", lanes, k);
  const Ordering ordering{sorted ? Ordering::Leaders : Ordering::Boundary, k};
  const Tensor places = narrow(order_of("topk", lanes, ordering, largest), -1, 0, k);
  return {lanes.restore(pick_in_lanes(lanes.elements(), places)), lanes.restore(clone(places))};
}

/// The `k`th smallest element along `axis`, or the last one, and its position. `k` counts from 1.
/// @op method flow=reduction
std::tuple<Tensor, Tensor> kthvalue(const Tensor& x, int64_t k,
                                    std::optional<int64_t> axis /* = {} */,
                                    bool keepdim /* = false */) {
  const Lanes lanes("kthvalue", x, axis.value_or(-1));
  check_rank("kthvalue", lanes, k);
  return chosen(lanes, narrow(order_of("kthvalue", lanes, {Ordering::Leaders, k}), -1, k - 1, 1),
                keepdim);
}

/// The commonest element along `axis`, the smallest if several are, and one of its positions.
/// @op method flow=reduction
std::tuple<Tensor, Tensor> mode(const Tensor& x, int64_t axis /* = -1 */,
                                bool keepdim /* = false */) {
  const Lanes lanes("mode", x, axis);
  require(lanes.length() > 0, "mode", "axis ", axis, " of the shape ", x.shape(),
          " has no element to choose");
  const Tensor order = order_of("mode", lanes, {Ordering::Whole}), ranks = positions_along(order);
  const Tensor ranked = pick_in_lanes(detach(lanes.elements()), order);
  const Tensor starts_run = ranked != index_select(ranked, ranks - 1, -1);
  const Tensor run_start = scan("mode", fn::Maximum(), where(starts_run, ranks, 0));
  return chosen(lanes, pick_in_lanes(order, argmax(ranks - run_start, -1, true)), keepdim);
}

}  // namespace sampan
