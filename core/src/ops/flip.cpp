// The same elements in another order along their axes.
#include "ops/op.h"

namespace sampan {

/// A copy of `x` in reverse order along each of `axis`.
/// @op method alias=reverse flow=move
Tensor flip(const Tensor& x, const Axes& axis) {
  Values key(x.ndim(), Slice{});
  for (const int64_t flipped : resolve_axes("flip", axis, x.ndim())) {
    if (x.ndim() > 0) key[flipped] = Slice{{}, {}, -1};
  }
  return clone(index(x, key));
}

/// `x` moved `shifts` places along each of `axis`, or along its flattened elements. What leaves one
/// end comes back at the other.
/// @op method flow=move
Tensor roll(const Tensor& x, const Ints& shifts, const Axes& axis /* = {} */) {
  require(shifts.size() == std::max<size_t>(axis.size(), 1), "roll",
          "each axis needs one shift, got ", shifts, " for the axes ", axis);
  if (axis.empty() || x.ndim() == 0) {
    return reshape_exactly(roll(flatten(x), shifts, axis.empty() ? Axes{0} : axis), x.shape());
  }
  Tensor out = x;
  for (size_t i = 0; i < axis.size(); ++i) {
    const int64_t along = resolve_axis("roll", axis[i], x.ndim()), size = x.shape(along);
    const int64_t wrapped = size == 0 ? 0 : (shifts[i] % size + size) % size;
    out =
        concat({narrow(out, along, size - wrapped, wrapped), narrow(out, along, 0, size - wrapped)},
               along);
  }
  return out;
}

/// `x` turned by `k` quarters, from the first of `axes` towards the second.
/// @op method flow=move
Tensor rot90(const Tensor& x, int64_t k /* = 1 */, const Axes& axes /* = {0, 1} */) {
  require(axes.size() == 2 && x.ndim() >= 2, "rot90", "a turn takes 2 axes, got ", axes,
          " of the shape ", x.shape());
  const Axes plane = resolve_axes("rot90", axes, x.ndim());
  switch (k & 3) {
    case 0:
      return x;
    case 1:
      return swapaxes(flip(x, plane[1]), plane[0], plane[1]);
    case 2:
      return flip(x, plane);
    default:
      return flip(swapaxes(x, plane[0], plane[1]), plane[1]);
  }
}

}  // namespace sampan
