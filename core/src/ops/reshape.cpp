// The same elements in the same order, under another shape.
#include "ops/op.h"

namespace sampan {
namespace {

/// The strides that give `from` the new shape without moving an element, if there are any.
std::optional<Layout> relaid(const Layout& from, const Shape& shape) {
  Layout to = Layout::dense(shape, from.offset);
  if (from.is_dense()) return to;
  // From the last axis back, each new axis takes its share of a run of evenly spaced elements.
  int64_t old_axis = std::ssize(from.shape), left = 1, stride = 1;
  for (size_t axis = shape.size(); axis-- > 0;) {
    while (left % shape[axis] != 0) {
      if (from.shape[--old_axis] == 1) continue;
      if (left == 1) stride = from.strides[old_axis];
      if (from.strides[old_axis] != stride * left) return {};
      left *= from.shape[old_axis];
    }
    to.strides[axis] = stride;
    stride *= shape[axis];
    left /= shape[axis];
  }
  return to;
}

}  // namespace

Tensor reshape_exactly(const Tensor& x, const Shape& shape) {
  check_shape("reshape", shape);
  require(count(shape) == x.size(), "reshape", "the ", x.size(), " elements of the shape ",
          x.shape(), " do not fill the shape ", shape);
  std::optional<Layout> layout = relaid(x.layout(), shape);
  if (!layout) return reshape_exactly(clone(x), shape);
  return record("reshape", share(x, std::move(*layout))).wrt(x, [shape = x.shape()](auto& g) {
    return reshape_exactly(g, shape);
  });
}

/// `x` under a new shape, as a view if possible. One size may be -1, and 0 keeps that axis's size.
/// @op method rebinds varargs
Tensor reshape(const Tensor& x, const Shape& shape) {
  Shape sizes = shape;
  for (int64_t axis = 0; axis < std::min<int64_t>(x.ndim(), std::ssize(sizes)); ++axis) {
    if (sizes[axis] == 0 && x.size() > 0) sizes[axis] = x.shape(axis);
  }
  require(std::ranges::count(sizes, -1) <= 1, "reshape", "only one size may be -1, got ", shape);
  if (const auto free = std::ranges::find(sizes, -1); free != sizes.end()) {
    *free = 1;
    check_shape("reshape", sizes);
    require(count(sizes) > 0 && x.size() % count(sizes) == 0, "reshape", "the ", x.size(),
            " elements of the shape ", x.shape(), " do not fill the shape ", shape);
    *free = x.size() / count(sizes);
  }
  return reshape_exactly(x, sizes);
}

/// `x` with the axes from `start_axis` to `stop_axis` merged into one.
/// @op method rebinds
Tensor flatten(const Tensor& x, int64_t start_axis /* = 0 */, int64_t stop_axis /* = -1 */) {
  const int64_t start = resolve_axis("flatten", start_axis, x.ndim());
  const int64_t stop = resolve_axis("flatten", stop_axis, x.ndim());
  require(start <= stop, "flatten", "start_axis ", start_axis, " comes after stop_axis ",
          stop_axis);
  Shape shape = x.ndim() == 0 ? Shape{1} : x.shape();
  shape[start] = count({shape.begin() + start, shape.begin() + stop + 1});
  shape.erase(shape.begin() + start + 1, shape.begin() + stop + 1);
  return reshape_exactly(x, shape);
}

/// `x` without its axes of size 1: those among `axis`, or all of them.
/// @op method rebinds
Tensor squeeze(const Tensor& x, const Axes& axis /* = {} */) {
  const Axes axes = reduced_axes("squeeze", x, axis);
  Shape shape;
  for (int64_t i = 0; i < x.ndim(); ++i) {
    if (x.shape()[i] != 1 || std::ranges::count(axes, i) == 0) shape.push_back(x.shape()[i]);
  }
  return reshape_exactly(x, shape);
}

/// `x` with a new axis of size 1 at each of `axis`, inserted one after another.
/// @op method rebinds
Tensor unsqueeze(const Tensor& x, const Axes& axis) {
  Shape shape = x.shape();
  for (const int64_t given : axis) {
    shape.insert(shape.begin() + resolve_axis("unsqueeze", given, std::ssize(shape) + 1), 1);
  }
  return reshape_exactly(x, shape);
}

}  // namespace sampan
