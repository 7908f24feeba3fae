// Evenly spaced parts of a tensor.
#include "ops/op.h"

namespace sampan {
namespace {

Tensor sliced(std::string_view op, const Tensor& x, const Axes& axes, const Ints& starts,
              const Ints& ends, const Ints& steps) {
  require(starts.size() == axes.size() && ends.size() == axes.size() && steps.size() == axes.size(),
          op, "each of the axes ", axes, " needs one start, end and stride, got ", starts, ", ",
          ends, " and ", steps);
  require(x.ndim() > 0 || axes.empty(), op, "a 0-D tensor has no axis to slice");
  require(std::ranges::count(steps, 0) == 0, op, "a stride must not be 0, got ", steps);
  const Axes resolved = resolve_axes(op, axes, x.ndim());
  Values key(x.ndim(), Slice{});
  for (size_t i = 0; i < axes.size(); ++i) key[resolved[i]] = Slice{starts[i], ends[i], steps[i]};
  return index(x, key);
}

}  // namespace

Tensor corner(const Tensor& x, const Shape& shape, int64_t whole_axis) {
  Shape sizes = shape;
  if (whole_axis >= 0) sizes[whole_axis] = x.shape(whole_axis);
  if (sizes == x.shape()) return x;
  return view_by("slice", x,
                 [&](const Layout& from) { return Layout{sizes, from.strides, from.offset}; });
}

/// A view of `length` positions along `axis`, from `start` on.
/// @op method flow=move
Tensor narrow(const Tensor& x, int64_t axis, int64_t start, int64_t length) {
  require<AssertionError>(x.ndim() > 0, "narrow", "a 0-D tensor has no axis to narrow");
  axis = resolve_axis("narrow", axis, x.ndim());
  const int64_t size = x.shape(axis), first = start < 0 ? start + size : start;
  require<AssertionError>(0 <= first && 0 <= length && length <= size - first, "narrow", length,
                          " positions from ", start, " do not fit an axis of size ", size);
  return view_by("narrow", x, [&](Layout layout) {
    layout.offset += first * layout.strides[axis];
    layout.shape[axis] = length;
    return layout;
  });
}

/// A view of `starts[i]:ends[i]` along each of `axes`, by the rules of Python's slices.
/// @op method flow=move
Tensor slice(const Tensor& input, const Axes& axes, const Ints& starts, const Ints& ends) {
  return sliced("slice", input, axes, starts, ends, Ints(axes.size(), 1));
}

/// A view of `starts[i]:ends[i]:strides[i]` along each of `axes`.
/// @op method flow=move
Tensor strided_slice(const Tensor& x, const Axes& axes, const Ints& starts, const Ints& ends,
                     const Ints& strides) {
  return sliced("strided_slice", x, axes, starts, ends, strides);
}

/// A copy of the block of `shape` that starts at `offsets`. A size of -1 reaches to the end.
/// @op flow=move
Tensor crop(const Tensor& x, const Shape& shape /* = {} */, const Ints& offsets /* = {} */) {
  const Shape sizes = shape.empty() ? x.shape() : shape;
  const Ints starts = offsets.empty() ? Ints(x.ndim()) : offsets;
  require(std::ssize(sizes) == x.ndim() && std::ssize(starts) == x.ndim(), "crop",
          "each axis of the shape ", x.shape(), " needs one size and one offset, got ", sizes,
          " and ", starts);
  Tensor block = x;
  for (int64_t axis = 0; axis < x.ndim(); ++axis) {
    const int64_t start = starts[axis], size = sizes[axis], length = x.shape(axis);
    require(0 <= start && start <= length && -1 <= size && size <= length - start, "crop",
            "a block of shape ", sizes, " at ", starts, " does not fit the shape ", x.shape());
    block = narrow(block, axis, start, size == -1 ? length - start : size);
  }
  return clone(block);
}

/// A copy of `x` in which `value` replaces what `strided_slice` would select.
/// @op method
Tensor slice_scatter(const Tensor& x, const Tensor& value, const Axes& axes, const Ints& starts,
                     const Ints& ends, const Ints& strides) {
  Tensor out = clone(x);
  overwrite("slice_scatter", sliced("slice_scatter", out, axes, starts, ends, strides), value);
  return out;
}

/// A copy of `x` in which `values` replaces the slice at `index` along `axis`.
/// @op method
Tensor select_scatter(const Tensor& x, const Tensor& values, int64_t axis, int64_t index) {
  require(x.ndim() > 0, "select_scatter", "a 0-D tensor has no axis to select along");
  Values key(resolve_axis("select_scatter", axis, x.ndim()), Slice{});
  key.emplace_back(index);
  Tensor out = clone(x);
  const Tensor part = sampan::index(out, key);
  require<RuntimeError>(values.shape() == part.shape(), "select_scatter",
                        "the values must have the slice's shape ", part.shape(), ", got ",
                        values.shape());
  overwrite("select_scatter", part, values);
  return out;
}

}  // namespace sampan
