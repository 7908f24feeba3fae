// Elements by rank. NaN ranks above every number, and equal elements keep their order.
#include "backend/backend.h"
#include "ops/lanes.h"

namespace sampan {
namespace {

/// The positions that sort each lane.
Tensor order_of(std::string_view op, const Lanes& lanes, bool descending = false) {
  const Tensor& x = lanes.elements();
  check_ordered(op, x);
  Tensor order = allocate(op, x.shape(), DType::Int64, backend_of(x));
  backend_of(x).argsort(view_of(order), view_of(x), descending);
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

/// The positions that sort `x` along `axis`. The order is stable, even if that is not asked for.
/// @op method
Tensor argsort(const Tensor& x, int64_t axis /* = -1 */, bool descending /* = false */,
               bool stable /* = false */) {
  static_cast<void>(stable);
  const Lanes lanes("argsort", x, axis);
  return lanes.restore(order_of("argsort", lanes, descending));
}

/// `x` sorted along `axis`. The order is stable, even if that is not asked for.
/// @op method
Tensor sort(const Tensor& x, int64_t axis /* = -1 */, bool descending /* = false */,
            bool stable /* = false */) {
  static_cast<void>(stable);
  const Lanes lanes("sort", x, axis);
  return lanes.restore(pick_in_lanes(lanes.elements(), order_of("sort", lanes, descending)));
}

/// `x` sorted along its first axis.
/// @op method
Tensor msort(const Tensor& x) { return sort(x, 0); }

/// The `k` largest or smallest elements along `axis`, or the last one, and their positions. They
/// come sorted, even if that is not asked for.
/// @op method
std::tuple<Tensor, Tensor> topk(const Tensor& x, int64_t k, std::optional<int64_t> axis /* = {} */,
                                bool largest /* = true */, bool sorted /* = true */) {
  static_cast<void>(sorted);
  const Lanes lanes("topk", x, axis.value_or(-1));
  check_rank("topk", lanes, k);
  const Tensor places = narrow(order_of("topk", lanes, largest), -1, 0, k);
  return {lanes.restore(pick_in_lanes(lanes.elements(), places)), lanes.restore(clone(places))};
}

/// The `k`th smallest element along `axis`, or the last one, and its position. `k` counts from 1.
/// @op method
std::tuple<Tensor, Tensor> kthvalue(const Tensor& x, int64_t k,
                                    std::optional<int64_t> axis /* = {} */,
                                    bool keepdim /* = false */) {
  const Lanes lanes("kthvalue", x, axis.value_or(-1));
  check_rank("kthvalue", lanes, k);
  return chosen(lanes, narrow(order_of("kthvalue", lanes), -1, k - 1, 1), keepdim);
}

/// The commonest element along `axis`, the smallest if several are, and its last position.
/// @op method
std::tuple<Tensor, Tensor> mode(const Tensor& x, int64_t axis /* = -1 */,
                                bool keepdim /* = false */) {
  const Lanes lanes("mode", x, axis);
  require(lanes.length() > 0, "mode", "axis ", axis, " of the shape ", x.shape(),
          " has no element to choose");
  const Tensor order = order_of("mode", lanes), ranks = positions_along(order);
  const Tensor ranked = pick_in_lanes(detach(lanes.elements()), order);
  const Tensor starts_run = ranked != index_select(ranked, ranks - 1, -1);
  const Tensor run_start = scan("mode", fn::Maximum(), where(starts_run, ranks, 0));
  return chosen(lanes, pick_in_lanes(order, argmax(ranks - run_start, -1, true)), keepdim);
}

}  // namespace sampan
