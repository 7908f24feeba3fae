// Larger tensors made of copies of a smaller one.
#include "ops/op.h"

namespace sampan {
namespace {

/// `x` with a new axis of `times` copies at `place`, merged with the neighbouring `axis`.
Tensor copies(std::string_view op, const Tensor& x, int64_t axis, int64_t place, int64_t times) {
  require(times >= 0, op, "the number of repeats must not be negative, got ", times);
  Shape shape = x.shape();
  shape.insert(shape.begin() + place, times);
  return flatten(clone(broadcast(op, unsqueeze(x, place), shape)), axis, axis + 1);
}

/// Each position i of `counts`, counts[i] times.
Tensor repeated_positions(std::string_view op, const Tensor& counts) {
  if (counts.size() == 0) return counts;
  const int64_t fewest = item(min(counts)).integer();
  require(fewest >= 0, op, "the number of repeats must not be negative, got ", fewest);
  check_shape(op, {counts.size(), item(max(counts)).integer()});  // Their sum cannot overflow.
  // The position at each place is the number of runs that have ended by then.
  const Tensor ends = scan(op, fn::Add(), counts);
  const int64_t total = item(ends, {counts.size() - 1}).integer();
  const Tensor marks =
      scatter_along(new_zeros(ends, {total + 1}), ends, new_ones(ends, {}), 0, true);
  return scan(op, fn::Add(), narrow(marks, 0, 0, total));
}

}  // namespace

Tensor broadcast(std::string_view op, const Tensor& x, const Shape& shape) {
  if (x.shape() == shape) return x;
  check_shape(op, shape);
  const int64_t added = std::ssize(shape) - x.ndim();
  Layout layout{shape, Ints(shape.size()), x.layout().offset};
  for (int64_t axis = 0; axis < x.ndim(); ++axis) {
    const int64_t size = x.shape()[axis];
    require(added >= 0 && (size == 1 || size == shape[added + axis]), op, "the shape ", x.shape(),
            " does not broadcast to ", shape);
    if (size != 1) layout.strides[added + axis] = x.layout().strides[axis];
  }
  return record(op, share(x, std::move(layout))).wrt(x, unchanged);
}

/// `x` repeated along its axes of size 1, and new leading ones, to fill `shape`. -1 keeps a size.
/// @op method varargs alias=broadcast_to flow=move
Tensor expand(const Tensor& x, const Shape& shape) {
  Shape sizes = shape;
  for (int64_t back = 1; back <= std::min<int64_t>(x.ndim(), std::ssize(sizes)); ++back) {
    if (sizes.end()[-back] == -1) sizes.end()[-back] = x.shape(-back);
  }
  return clone(broadcast("expand", x, sizes));
}

/// `x` expanded to the shape of `y`.
/// @op method flow=move
Tensor expand_as(const Tensor& x, const Tensor& y) {
  return clone(broadcast("expand_as", x, y.shape()));
}

/// The shape to which tensors of both shapes broadcast. -1 stands for a size that is not known.
/// @op
Shape broadcast_shape(const Shape& x_shape, const Shape& y_shape) {
  Shape a = x_shape, b = y_shape;
  for (auto i = a.rbegin(), j = b.rbegin(); i != a.rend() && j != b.rend(); ++i, ++j) {
    if (*i == -1 && *j != 1) *i = *j;
    if (*j == -1 && *i != 1) *j = *i;
  }
  Shape shape = common_shape("broadcast_shape", a, b);
  require(std::ranges::all_of(shape, [](int64_t size) { return size >= -1; }), "broadcast_shape",
          "sizes must be -1 or more, got ", x_shape, " and ", y_shape);
  return shape;
}

/// Each tensor expanded to the shape that they have in common.
/// @op flow=move
Tensors broadcast_tensors(const Tensors& input) {
  require(!input.empty(), "broadcast_tensors", "there must be at least one tensor");
  Shape shape;
  for (const Tensor& x : input) shape = common_shape("broadcast_tensors", shape, x.shape());
  Tensors out;
  for (const Tensor& x : input) out.push_back(clone(broadcast("broadcast_tensors", x, shape)));
  return out;
}

/// The whole of `x`, `repeat_times` times along each of the last axes.
/// @op method flow=move
Tensor tile(const Tensor& x, const Ints& repeat_times) {
  Tensor out = x;
  while (out.ndim() < std::ssize(repeat_times)) out = unsqueeze(out, 0);
  int64_t axis = out.ndim() - std::ssize(repeat_times);
  for (const int64_t times : repeat_times) {
    if (times != 1) out = copies("tile", out, axis, axis, times);
    ++axis;
  }
  return shares_storage(out, x) ? clone(out) : out;
}

/// `tile` under PyTorch's name.
/// @op method internal varargs flow=move
Tensor repeat(const Tensor& x, const Ints& repeats) { return tile(x, repeats); }

/// Each slice along `axis`, or each element, `repeats` times in a row. A tensor gives each its own
/// count. `output_size`, if given, must be the resulting size of the axis.
/// @op method flow=move
Tensor repeat_interleave(const Tensor& x, const Operand& repeats,
                         std::optional<int64_t> axis /* = {} */,
                         std::optional<int64_t> output_size /* = {} */) {
  constexpr std::string_view op = "repeat_interleave";
  const Tensor source = axis ? atleast_1d(x) : flatten(x);
  const int64_t along = resolve_axis(op, axis.value_or(0), source.ndim());
  require<TypeError>(repeats.is_tensor() || repeats.number().is_whole(), op,
                     "repeats must be an integer or a tensor of them");
  const Tensor counts = repeats.is_tensor() ? index_vector(op, repeats.tensor()) : Tensor();
  const int64_t given = counts.defined() ? counts.size() : 1;
  require(given == 1 || given == source.shape(along), op, "an axis of size ", source.shape(along),
          " needs as many repeats, got ", given);
  Tensor out = given == 1 ? copies(op, source, along, along + 1,
                                   (counts.defined() ? item(counts) : repeats.number()).integer())
                          : index_select(source, repeated_positions(op, counts), along);
  const int64_t promised = output_size.value_or(-1);
  require(promised == -1 || promised == out.shape(along), op, "output_size is ", promised,
          ", but the repeats add up to ", out.shape(along));
  return out;
}

}  // namespace sampan
