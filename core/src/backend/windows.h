// The geometry of convolution and pooling.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "backend/anywhere.h"

namespace sampan {

/// How `count` windows of `size` taps lie along an axis of `length` elements.
struct Slide {
  /// The stride of windows that share the axis out evenly, each as large as that takes.
  static constexpr int64_t kAdaptive = 0;

  int64_t length = 1, count = 1;
  int64_t size = 1, stride = 1, dilation = 1;
  /// The padding in front. What lies behind follows from `count`.
  int64_t before = 0;

  /// The distance from a window's first tap to just past its last.
  ANYWHERE int64_t extent() const { return dilation * (size - 1) + 1; }
  /// Where a tap falls. Outside the axis it meets padding.
  ANYWHERE int64_t at(int64_t window, int64_t tap) const {
    return window * stride - before + tap * dilation;
  }

  struct Span {
    int64_t begin, end;
  };
  /// The elements under a window of a pooling, which has no dilation.
  ANYWHERE Span span(int64_t window) const {
    if (stride == kAdaptive)
      return {window * length / count, ((window + 1) * length + count - 1) / count};
    const auto inside = [&](int64_t i) { return std::clamp<int64_t>(i, 0, length); };
    return {inside(at(window, 0)), inside(at(window, size))};
  }
};

/// Depth, height and width. Data with fewer axes leaves the first ones as they are made.
using Slides = std::array<Slide, 3>;

/// The product of one field over the axes: with `&Slide::size`, the taps of a whole window.
ANYWHERE inline int64_t volume(const Slides& slides, int64_t Slide::* field) {
  return slides[0].*field * slides[1].*field * slides[2].*field;
}

/// Ties an input [batch, channels, lengths…], a weight [filters, channels / groups, sizes…] and an
/// output [batch, filters, counts…]. The sum of output * weight * input over all that meet is
/// linear in each, and its derivatives by the three are the convolution and its two gradients.
struct Convolution {
  enum Part : uint8_t { kInput, kWeight, kOutput };

  Slides slides;
  int64_t groups;
};

}  // namespace sampan
