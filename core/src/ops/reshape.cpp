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

/// `shape` with its -1, if it has one, replaced so that it holds the elements of `from`.
Shape filled_in(std::string_view op, const Shape& from, const Shape& shape) {
  require(std::ranges::count(shape, -1) <= 1, op, "only one size may be -1, got ", shape);
  Shape sizes = shape;
  const auto free = std::ranges::find(sizes, -1);
  if (free != sizes.end()) *free = 1;
  check_shape(op, sizes);
  const int64_t known = count(sizes);
  require(free == sizes.end() ? known == count(from) : known > 0 && count(from) % known == 0, op,
          "the ", count(from), " elements of the shape ", from, " do not fill the shape ", shape);
  if (free != sizes.end()) *free = count(from) / known;
  return sizes;
}

}  // namespace

Tensor reshape_exactly(const Tensor& x, const Shape& shape) {
  check_shape("reshape", shape);
  require(count(shape) == x.size(), "reshape", "the ", x.size(), " elements of the shape ",
          x.shape(), " do not fill the shape ", shape);
  std::optional<Layout> layout = relaid(x.layout(), shape);
  if (!layout) return reshape_exactly(clone(x), shape);
  return record("reshape", share(x, std::move(*layout)))
      .keeping_halves()
      .wrt(x, [shape = x.shape()](auto& g) { return reshape_exactly(g, shape); });
}

Tensor along_axis(const Tensor& x, int64_t axis, int64_t rank) {
  Shape shape(rank, 1);
  shape[axis] = x.size();
  return reshape_exactly(x, shape);
}

/// `x` under a new shape, as a view if possible. One size may be -1, and 0 keeps that axis's size.
/// @op method rebinds varargs flow=move
Tensor reshape(const Tensor& x, const Shape& shape) {
  Shape sizes = shape;
  for (int64_t axis = 0; axis < std::min<int64_t>(x.ndim(), std::ssize(sizes)); ++axis) {
    if (sizes[axis] == 0 && x.size() > 0) sizes[axis] = x.shape(axis);
  }
  return reshape_exactly(x, filled_in("reshape", x.shape(), sizes));
}

/// `x` with the axes from `start_axis` to `stop_axis` merged into one.
/// @layer Flatten(start_axis=1, stop_axis)
/// @op method rebinds flow=move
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

/// The elements of `x` along one axis.
/// @op method flow=move
Tensor ravel(const Tensor& x) { return flatten(x); }

/// `x` with `axis` divided into axes of `shape`, in which one size may be -1.
/// @layer Unflatten
/// @op method flow=move
Tensor unflatten(const Tensor& x, int64_t axis, const Shape& shape) {
  require(x.ndim() > 0, "unflatten", "a 0-D tensor has no axis to divide");
  axis = resolve_axis("unflatten", axis, x.ndim());
  const Shape parts = filled_in("unflatten", {x.shape(axis)}, shape);
  Shape sizes = x.shape();
  sizes.insert(sizes.erase(sizes.begin() + axis), parts.begin(), parts.end());
  return reshape_exactly(x, sizes);
}

/// `x` without its axes of size 1: those among `axis`, or all of them.
/// @op method rebinds flow=move
Tensor squeeze(const Tensor& x, const Axes& axis /* = {} */) {
  const Axes axes = reduced_axes("squeeze", x, axis);
  Shape shape;
  for (int64_t i = 0; i < x.ndim(); ++i) {
    if (x.shape()[i] != 1 || std::ranges::count(axes, i) == 0) shape.push_back(x.shape()[i]);
  }
  return reshape_exactly(x, shape);
}

/// `x` with a new axis of size 1 at each of `axis`, inserted one after another.
/// @op method rebinds flow=move
Tensor unsqueeze(const Tensor& x, const Axes& axis) {
  Shape shape = x.shape();
  for (const int64_t given : axis) {
    shape.insert(shape.begin() + resolve_axis("unsqueeze", given, std::ssize(shape) + 1), 1);
  }
  return reshape_exactly(x, shape);
}

/// `x`, as a vector if it is a single number.
/// @op method flow=move
Tensor atleast_1d(const Tensor& x) { return x.ndim() >= 1 ? x : unsqueeze(x, 0); }

/// `x`, as a row if it has fewer than 2 axes.
/// @op method flow=move
Tensor atleast_2d(const Tensor& x) { return x.ndim() >= 2 ? x : unsqueeze(atleast_1d(x), 0); }

/// `x`, as a matrix of depth 1 if it has fewer than 3 axes.
/// @op method flow=move
Tensor atleast_3d(const Tensor& x) { return x.ndim() >= 3 ? x : unsqueeze(atleast_2d(x), 2); }

}  // namespace sampan
