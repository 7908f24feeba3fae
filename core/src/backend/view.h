#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "sampan/dtype.h"

namespace sampan {

/// Main memory, where the number of a GPU could stand.
inline constexpr int kHost = -1;

/// All that a kernel knows of a tensor. Strides count elements, and may be zero or negative.
struct View {
  std::byte* data;
  DType dtype;
  std::span<const int64_t> shape;
  std::span<const int64_t> strides;
  int device = kHost;

  /// The number of elements.
  int64_t size() const {
    int64_t elements = 1;
    for (const int64_t along : shape) elements *= along;
    return elements;
  }
  /// The first element of each lane along the last axis.
  View lane_heads() const {
    return {data, dtype, shape.first(shape.size() - 1), strides.first(shape.size() - 1), device};
  }
  /// The bytes between neighbours along the last axis.
  int64_t lane_step() const { return strides.back() * size_of(dtype); }
};

}  // namespace sampan
