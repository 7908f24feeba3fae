#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace sampan {

using Ints = std::vector<int64_t>;
using Shape = Ints;

/// The most axes that a tensor may have.
inline constexpr int64_t kMaxRank = 32;

/// One axis or several. Negative ones count from the end.
struct Axes : Ints {
  Axes() = default;
  Axes(std::initializer_list<int64_t> axes) : Ints(axes) {}
  Axes(int64_t axis) : Ints{axis} {}
  Axes(Ints axes) : Ints(std::move(axes)) {}
};

/// Where the elements of a tensor lie in its storage, counted in elements.
struct Layout {
  Shape shape;
  Ints strides;
  int64_t offset = 0;

  /// The row-major layout, with no gaps.
  static Layout dense(Shape shape, int64_t offset = 0);
  bool is_dense() const;
  /// False only if every element certainly has a place of its own.
  bool may_overlap() const;
  bool operator==(const Layout&) const = default;
};

/// The number of elements.
int64_t count(const Shape& shape);

/// A count as the length of a container. One that 32 bits cannot hold stays too long to allocate.
constexpr size_t as_length(int64_t count) {
  return static_cast<uint64_t>(count) > SIZE_MAX ? SIZE_MAX : static_cast<size_t>(count);
}

/// Throws unless the rank is within `kMaxRank`, no size is negative, and the count fits.
void check_shape(std::string_view op, const Shape& shape);

/// The shape to which both stretch, by NumPy's rule.
Shape common_shape(std::string_view op, const Shape& a, const Shape& b);

/// `axis` counted from the front. A 0-D tensor answers to the axes 0 and -1.
int64_t resolve_axis(std::string_view op, int64_t axis, int64_t rank);

/// Each of `axes` counted from the front, in the order given. A repeated axis is an error.
Axes resolve_axes(std::string_view op, const Axes& axes, int64_t rank);

/// The axes 0 to `rank` - 1.
Axes all_axes(int64_t rank);

}  // namespace sampan
