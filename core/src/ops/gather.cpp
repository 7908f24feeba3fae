// Reading elements at given positions.
#include "backend/backend.h"
#include "ops/op.h"

namespace sampan {
namespace {

/// Throws `E` unless each of `picks` is in [low, high).
template <class E>
void check_index_range(std::string_view op, const Tensor& picks, int64_t low, int64_t high) {
  expect_within(picks, low, high - 1, [op = std::string(op), high](Scalar index) {
    fail<E>(op, "the index ", index.integer(), " is out of range for an axis of size ", high);
  });
}

/// The kernel checks each index as it goes. This makes its refusal an `E` that names the op.
template <class E>
Tensor renaming(std::string_view op, const auto& gather) {
  try {
    return gather();
  } catch (const IndexError& error) {
    throw E(op, error.reason());
  }
}

template <class E>
Tensor pick_slices(std::string_view op, const Tensor& x, const Tensor& index, int64_t axis) {
  require(x.ndim() > 0, op, "a 0-D tensor has no axis to select along");
  axis = resolve_axis(op, axis, x.ndim());
  const Tensor picks = along_axis(index_vector(op, index), axis, x.ndim());
  return renaming<E>(op, [&] { return gather_along(x, picks, axis); });
}

}  // namespace

Tensor as_index(std::string_view op, const Tensor& index) {
  require<TypeError>(is_integer(index), op, "an index must be of an integer dtype, got ",
                     index.dtype());
  return astype(detach(index), DType::Int64);
}

Tensor resolve_index(std::string_view op, const Tensor& index, int64_t size) {
  const Tensor picks = as_index(op, index);
  check_index_range<IndexError>(op, picks, -size, size);
  // On a CPU, skip this when no index is negative. On a GPU, that test would force a sync.
  const bool is_plain = picks.size() == 0 || (!is_on_gpu(picks) && item(min(picks)).integer() >= 0);
  return is_plain ? picks : where(picks < 0, picks + size, picks);
}

Tensor index_within(std::string_view op, const Tensor& index, int64_t low, int64_t high) {
  Tensor picks = as_index(op, index);
  check_index_range<ValueError>(op, picks, low, high);
  return picks;
}

Tensor index_vector(std::string_view op, const Tensor& index) {
  require(index.ndim() <= 1 || index.size() == index.shape(0), op,
          "the index must be 1-D, got the shape ", index.shape());
  return flatten(as_index(op, index));
}

Tensor flat_positions(std::string_view op, const Tensor& index, const Shape& shape) {
  require(index.ndim() > 0 && index.shape(-1) <= std::ssize(shape), op,
          "the last axis of an index of shape ", index.shape(),
          " must hold coordinates in the shape ", shape);
  const Tensors coordinates = unbind(as_index(op, index), -1);
  Tensor positions = zeros({index.shape().begin(), index.shape().end() - 1}, DType::Int64);
  for (size_t axis = 0; axis < coordinates.size(); ++axis) {
    const int64_t size = shape[axis];
    positions = positions * size + index_within(op, coordinates[axis], -size, size) % size;
  }
  return flatten(positions);
}

Shape nd_shape(const Tensor& index, const Shape& shape) {
  Shape picked(index.shape().begin(), index.shape().end() - 1);
  picked.insert(picked.end(), shape.begin() + index.shape(-1), shape.end());
  return picked;
}

int64_t indexed_axis(std::string_view op, const Tensor& x, const Tensor& index, int64_t axis,
                     bool may_exceed) {
  require(index.ndim() == x.ndim(), op, "the index needs as many axes as the tensor, got ",
          index.shape(), " for ", x.shape());
  axis = resolve_axis(op, axis, x.ndim());
  for (int64_t i = 0; i < x.ndim() && !may_exceed; ++i) {
    require<RuntimeError>(i == axis || index.shape(i) <= x.shape(i), op, "an index of shape ",
                          index.shape(), " may exceed the shape ", x.shape(), " only on axis ",
                          axis);
  }
  return axis;
}

Tensor gather_along(const Tensor& x, const Tensor& index, int64_t axis) {
  const Tensor picks = as_index("gather", index);
  require(picks.ndim() == x.ndim() && x.ndim() > 0, "gather",
          "the index needs as many axes as x, got ", picks.shape(), " for ", x.shape());
  Shape shape = x.shape();
  shape[axis] = picks.shape(axis);
  const Tensor out =
      allocate("gather", common_shape("gather", shape, picks.shape()), x.dtype(), backend_of(x));
  backend_of(x).gather(view_of(out), view_of(x), view_of(picks), axis);
  const auto scatter_back = [axis, size = x.shape(axis)](auto& g, auto& picks) {
    Shape stretched = g.shape();
    stretched[axis] = size;
    return scatter_along(broadcast("gather", constant(0, g.dtype()), stretched), picks, g, axis,
                         true);
  };
  return record("gather", out).wrt(x, scatter_back, picks);
}

/// The slices of `x` along `axis` at the positions in the 1-D `index`.
/// @op method flow=move
Tensor index_select(const Tensor& x, const Tensor& index, int64_t axis /* = 0 */) {
  return pick_slices<ValueError>("index_select", x, index, axis);
}

/// Like `index_select`, but a 0-D index also removes the axis.
/// @op method flow=move
Tensor gather(const Tensor& x, const Tensor& index, int64_t axis /* = {} */) {
  const Tensor out = pick_slices<IndexError>("gather", x, index, axis);
  return index.ndim() == 0 ? squeeze(out, axis) : out;
}

/// The elements or slices of `x` whose leading coordinates lie along the last axis of `index`.
/// @op method flow=move
Tensor gather_nd(const Tensor& x, const Tensor& index) {
  const Tensor positions = flat_positions("gather_nd", index, x.shape());
  const Tensor rows = flatten(unsqueeze(x, 0), 0, index.shape(-1));
  return reshape_exactly(index_select(rows, positions), nd_shape(index, x.shape()));
}

/// The elements at positions in the flattened `x`, in the shape of `index`. The `mode` for a
/// position out of range is "raise", "wrap" or "clip".
/// @op method flow=move
Tensor take(const Tensor& x, const Tensor& index, const std::string& mode /* = "raise" */) {
  require(mode == "raise" || mode == "wrap" || mode == "clip", "take",
          "the mode must be raise, wrap or clip, got ", mode);
  Tensor picks = flatten(as_index("take", index));
  if (mode == "wrap" && x.size() > 0) picks = picks % x.size();
  if (mode == "clip") picks = maximum(minimum(picks, x.size() - 1), 0);
  return reshape_exactly(pick_slices<ValueError>("take", flatten(x), picks, 0), index.shape());
}

/// The elements of `arr` at `indices` along `axis`. On the other axes the two broadcast together,
/// or without `broadcast`, `indices` may cover only the first positions.
/// @op method alias=take_along_dim flow=move
Tensor take_along_axis(const Tensor& arr, const Tensor& indices, int64_t axis,
                       bool broadcast /* = true */) {
  constexpr std::string_view op = "take_along_axis";
  axis = indexed_axis(op, arr, indices, axis, broadcast);
  if (arr.ndim() == 0) return take(arr, indices);
  const Tensor source = broadcast ? arr : corner(arr, indices.shape(), axis);
  return renaming<IndexError>(op, [&] { return gather_along(source, indices, axis); });
}

/// From each row of the matrix `x`, the elements at that row of `index`.
/// @op method flow=move
Tensor index_sample(const Tensor& x, const Tensor& index) {
  require(x.ndim() == 2 && index.ndim() == 2 && x.shape(0) == index.shape(0), "index_sample",
          "x and the index must be matrices with as many rows, got ", x.shape(), " and ",
          index.shape());
  return gather_along(x, index_within("index_sample", index, 0, x.shape(1)), 1);
}

/// A tensor whose row `i` is row `i` of `inputs[index[i]]`.
/// @op
Tensor multiplex(const Tensors& inputs, const Tensor& index) {
  const Tensor choices = stack(inputs);
  const Tensor picks =
      index_within("multiplex", index_vector("multiplex", index), 0, choices.shape(0));
  require(choices.ndim() > 2 && picks.size() <= choices.shape(1), "multiplex",
          "the inputs must have 2 axes or more and a row for each of ", picks.size(),
          " indices, got the shape ", inputs[0].shape());
  const Tensor rows = narrow(choices, 1, 0, picks.size());
  return squeeze(gather_along(rows, along_axis(picks, 1, rows.ndim()), 0), 0);
}

}  // namespace sampan
