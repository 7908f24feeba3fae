// Writing elements at given positions.
#include "backend/backend.h"
#include "ops/op.h"

namespace sampan {

Tensor scatter_along(const Tensor& x, const Tensor& index, const Tensor& updates, int64_t axis,
                     bool add) {
  Shape shape = x.shape();
  const Tensor picks = as_index("scatter", index);
  require(picks.ndim() == x.ndim() && x.ndim() > 0, "scatter",
          "the index needs as many axes as x, got ", picks.shape(), " for ", x.shape());
  shape[axis] = picks.shape(axis);
  const Tensor places = broadcast("scatter", picks, shape);
  const Tensor values = broadcast("scatter", astype(updates, x.dtype()), shape);
  const Tensor out = clone(detach(x));
  backend_of(x).scatter(add ? std::optional<fn::Fold>(fn::Add()) : std::nullopt, view_of(out),
                        view_of(places), view_of(values), axis);

  const auto gathered = [axis](auto& g, auto& places) { return gather_along(g, places, axis); };
  if (add) return record("scatter", out).wrt(x, unchanged).wrt(values, gathered, places);
  const auto untouched = [axis](auto& g, auto& places) {
    return scatter_along(g, places, zeros({}, g.dtype()), axis);
  };
  // An update that a later one replaced has no gradient.
  const auto survivors = [axis](auto& g, auto& places) {
    Shape along(g.ndim(), 1);
    along[axis] = places.shape(axis);
    const Tensor turn = reshape_exactly(arange(along[axis]), along);
    const Tensor last = scatter_along(zeros(g.shape(), DType::Int64), places, turn, axis);
    return where(gather_along(last, places, axis) == turn, gather_along(g, places, axis), 0);
  };
  return record("scatter", out).wrt(x, untouched, places).wrt(values, survivors, places);
}

}  // namespace sampan
