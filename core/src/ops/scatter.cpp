// Writing elements at given positions.
#include "backend/backend.h"
#include "ops/op.h"

namespace sampan {
namespace {

void check_dtypes(std::string_view op, const Tensor& x, const Tensor& updates) {
  require(updates.dtype() == x.dtype(), op, "dtypes must agree, got ", x.dtype(), " and ",
          updates.dtype());
}

void check_updates(std::string_view op, const Tensor& x, const Tensor& updates,
                   const Shape& shape) {
  check_dtypes(op, x, updates);
  require(updates.shape() == shape, op, "the new values must have the shape ", shape, ", got ",
          updates.shape());
}

/// The dtype in which to add `updates` slices to `x` along `axis`. float64 is for so many that they
/// must pile up, beside which the cast costs little.
DType scattered_sum_dtype(const Tensor& x, int64_t updates, int64_t axis) {
  const bool piles_up = is_inexact(x.dtype()) && updates > std::max<int64_t>(x.shape(axis), 1024);
  return piles_up ? promote_types(x.dtype(), DType::Float64) : without_half(x.dtype());
}

/// The 1-D `index` as `scatter_along` takes it, to write whole slices of `x` along `axis`.
Tensor slice_places(std::string_view op, const Tensor& x, const Tensor& index, int64_t axis) {
  require(x.ndim() > 0, op, "a 0-D tensor has no axis to write along");
  return along_axis(resolve_index(op, index_vector(op, index), x.shape(axis)), axis, x.ndim());
}

}  // namespace

Tensor scatter_along(const Tensor& x, const Tensor& index, const Tensor& updates, int64_t axis,
                     bool add) {
  Shape shape = x.shape();
  const Tensor picks = as_index("scatter", index);
  require(picks.ndim() == x.ndim() && x.ndim() > 0, "scatter",
          "the index needs as many axes as x, got ", picks.shape(), " for ", x.shape());
  shape[axis] = picks.shape(axis);
  if (const DType wide = scattered_sum_dtype(x, shape[axis], axis); add && wide != x.dtype())
    return cast(scatter_along(cast(x, wide), picks, updates, axis, true), x.dtype());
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
    const Tensor turn = along_axis(arange(places.shape(axis)), axis, g.ndim());
    const Tensor last = scatter_along(zeros(g.shape(), DType::Int64), places, turn, axis);
    return where(gather_along(last, places, axis) == turn, gather_along(g, places, axis), 0);
  };
  return record("scatter", out).wrt(x, untouched, places).wrt(values, survivors, places);
}

/// `x` with its rows at `index` replaced by `updates`. Where an index repeats, the last update
/// wins, or without `overwrite` their sum does.
/// @op method inplace
Tensor scatter(const Tensor& x, const Tensor& index, const Tensor& updates,
               bool overwrite /* = true */) {
  const Tensor places = slice_places("scatter", x, index, 0);
  Tensor rows = index.ndim() == 0 && updates.ndim() < x.ndim() ? unsqueeze(updates, 0) : updates;
  // Paddle leaves spare rows unused.
  if (rows.ndim() > 0 && rows.shape(0) > places.size()) rows = narrow(rows, 0, 0, places.size());
  Shape shape = x.shape();
  shape[0] = places.size();
  check_updates("scatter", x, rows, shape);
  if (overwrite) return scatter_along(x, places, rows, 0);
  return scatter_along(index_fill(x, index, 0, 0), places, rows, 0, true);
}

/// `x` with `updates` added to what `gather_nd` would read at `index`.
/// @op method
Tensor scatter_nd_add(const Tensor& x, const Tensor& index, const Tensor& updates) {
  const Tensor positions = flat_positions("scatter_nd_add", index, x.shape());
  check_updates("scatter_nd_add", x, updates, nd_shape(index, x.shape()));
  const Tensor rows = flatten(unsqueeze(x, 0), 0, index.shape(-1));
  const Tensor added = flatten(unsqueeze(updates, 0), 0, index.ndim() - 1);
  return reshape_exactly(index_add(rows, positions, 0, added), x.shape());
}

/// `scatter_nd_add` on zeros of `shape`.
/// @op method
Tensor scatter_nd(const Tensor& index, const Tensor& updates, const Shape& shape) {
  return scatter_nd_add(new_zeros(updates, shape), index, updates);
}

/// `x` with `alpha` times the slices of `value` added to its slices at `index` along `axis`.
/// @op method inplace widens
Tensor index_add(const Tensor& x, const Tensor& index, int64_t axis, const Tensor& value,
                 Scalar alpha /* = 1 */) {
  axis = resolve_axis("index_add", axis, x.ndim());
  const Tensor places = slice_places("index_add", x, index, axis);
  const Tensor scaled = alpha.complex() == 1.0 ? value : value * alpha;
  Shape shape = x.shape();
  shape[axis] = places.size();
  check_updates("index_add", x, scaled, shape);
  return scatter_along(x, places, scaled, axis, true);
}

/// `x` with its slices at `index` along `axis` full of `value`.
/// @op method inplace
Tensor index_fill(const Tensor& x, const Tensor& index, int64_t axis, const Operand& value) {
  axis = resolve_axis("index_fill", axis, x.ndim());
  const Tensor filler = as_dtype(value, x.dtype());
  require(filler.size() == 1, "index_fill", "the value must be a single number, got the shape ",
          filler.shape());
  return scatter_along(x, slice_places("index_fill", x, index, axis), reshape_exactly(filler, {}),
                       axis);
}

/// `x` after `x[indices] = value`, or with `accumulate`, after adding each value to its place.
/// @op method inplace
Tensor index_put(const Tensor& x, const Tensors& indices, const Tensor& value,
                 bool accumulate /* = false */) {
  check_dtypes("index_put", x, value);
  const InDialect keeps_axes(Dialect::Paddle3);
  // The axes that no index picks from go as whole rows.
  int64_t picked = 0;
  for (const Tensor& each : indices) picked += each.dtype() == DType::Bool ? each.ndim() : 1;
  const auto split = x.shape().begin() + std::min(picked, x.ndim());
  const Shape leading(x.shape().begin(), split), rest(split, x.shape().end());
  const Tensor places = index(reshape_exactly(arange(count(leading)), leading),
                              Values(indices.begin(), indices.end()));
  Shape shape = places.shape();
  shape.insert(shape.end(), rest.begin(), rest.end());
  const Tensor updates = value.size() == 1 ? flatten(value)
                                           : reshape_exactly(broadcast("index_put", value, shape),
                                                             {places.size(), count(rest)});
  return reshape_exactly(
      scatter_along(reshape_exactly(x, {count(leading), count(rest)}),
                    reshape_exactly(places, {places.size(), 1}), updates, 0, accumulate),
      x.shape());
}

}  // namespace sampan
