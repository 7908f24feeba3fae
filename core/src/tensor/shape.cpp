#include "sampan/shape.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "calls/dialect.h"
#include "check.h"

namespace sampan {

Layout Layout::dense(Shape shape, int64_t offset) {
  Ints strides(shape.size());
  int64_t stride = 1;
  for (size_t axis = shape.size(); axis-- > 0;) {
    strides[axis] = stride;
    stride *= std::max<int64_t>(shape[axis], 1);
  }
  return {std::move(shape), std::move(strides), offset};
}

bool Layout::is_dense() const {
  int64_t stride = 1;
  for (size_t axis = shape.size(); axis-- > 0;) {
    if (shape[axis] != 1 && strides[axis] != stride) return count(shape) == 0;
    stride *= shape[axis];
  }
  return true;
}

bool Layout::may_overlap() const {
  if (is_dense()) return false;
  // A step along each axis must clear all that the finer axes reach.
  const auto fineness = [&](size_t axis) { return std::pair(std::abs(strides[axis]), axis); };
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    int64_t reach = 0;
    for (size_t other = 0; other < shape.size(); ++other) {
      if (fineness(other) < fineness(axis)) reach += std::abs(strides[other]) * (shape[other] - 1);
    }
    if (shape[axis] > 1 && std::abs(strides[axis]) <= reach) return true;
  }
  return false;
}

int64_t count(const Shape& shape) {
  int64_t elements = 1;
  for (const int64_t size : shape) elements *= size;
  return elements;
}

void check_shape(std::string_view op, const Shape& shape) {
  // Leaves room to count the bytes of the widest dtype.
  constexpr int64_t kMaxElements = int64_t{1} << 58;
  require(std::ssize(shape) <= kMaxRank, op, "a tensor has at most ", kMaxRank, " axes, got ",
          shape.size());
  int64_t elements = 1;
  for (const int64_t size : shape) {
    require(size >= 0, op, "sizes must not be negative, got ", shape);
    require(size <= kMaxElements / elements, op, "the shape ", shape, " has too many elements");
    elements *= std::max<int64_t>(size, 1);
  }
}

Shape common_shape(std::string_view op, const Shape& a, const Shape& b) {
  const bool a_longer = a.size() >= b.size();
  Shape shape = a_longer ? a : b;
  const Shape& other = a_longer ? b : a;
  auto size = shape.end() - std::ssize(other);
  for (const int64_t rival : other) {
    require(*size == rival || *size == 1 || rival == 1, op, "shapes must broadcast together, got ",
            a, " and ", b);
    if (*size == 1) *size = rival;
    ++size;
  }
  return shape;
}

int64_t resolve_axis(std::string_view op, int64_t axis, int64_t rank) {
  const int64_t span = std::max<int64_t>(rank, 1);
  if (-span <= axis && axis < span) return axis < 0 ? axis + span : axis;
  const std::string reason =
      sentence({"the axis must be in [", -span, ", ", span - 1, "], got ", axis});
  if (in_pytorch()) throw IndexError(op, reason);
  throw ValueError(op, reason);
}

Axes resolve_axes(std::string_view op, const Axes& axes, int64_t rank) {
  Axes resolved;
  for (const int64_t given : axes) {
    const int64_t axis = resolve_axis(op, given, rank);
    require(std::ranges::count(resolved, axis) == 0, op, "an axis is repeated in ", axes);
    resolved.push_back(axis);
  }
  return resolved;
}

Axes all_axes(int64_t rank) {
  Axes axes;
  axes.resize(rank);
  std::iota(axes.begin(), axes.end(), 0);
  return axes;
}

}  // namespace sampan
