// A channel of an image, staged with its padding and split by its strides. Each tap of a window
// then reads one dense stretch, which has that tap's element for all the windows in turn.
#pragma once

#include <vector>

#include "backend/cpu/simd/unfolded.h"

namespace sampan {

class Phases {
 public:
  /// The elements that one phase has along an axis.
  static int64_t length_of(const Slide& s) { return s.count + (s.extent() - 1) / s.stride; }

  /// The rows of windows are `width` apart, so the last few places in each belong to no window. One
  /// phase follows another after `step` elements.
  Phases(const Slide& down, const Slide& across, size_t width, size_t step)
      : size(down.stride * across.stride * step), stride_(across.stride) {
    const auto place = [&](int64_t row, int64_t column) -> size_t {
      const int64_t phase = row % down.stride * across.stride + column % across.stride;
      return phase * step + row / down.stride * width + column / across.stride;
    };
    for (int64_t i = 0; i < down.size * across.size; ++i)
      taps.push_back(place(i / across.size * down.dilation, i % across.size * across.dilation));
    const auto inside = [](const Slide& s) -> Slide::Span {
      return {std::max<int64_t>(s.before, 0),
              std::min(s.before + s.length, length_of(s) * s.stride)};
    };
    const auto [first, end] = inside(across);
    for (int64_t row = inside(down).begin; row < inside(down).end; ++row) {
      for (int64_t column = first; column < std::min(first + across.stride, end); ++column) {
        const int64_t at = (row - down.before) * across.length + column - across.before;
        rows_.push_back({static_cast<size_t>(at), place(row, column),
                         static_cast<size_t>((end - column - 1) / across.stride + 1)});
      }
    }
  }

  /// It leaves the padding as it is.
  [[gnu::noinline]] void stage(float* staged, const float* channel) const {
    for (const Row& row : rows_) gather(staged + row.staged, channel + row.at, stride_, row.length);
  }

  /// The transpose, which adds to the channel.
  [[gnu::noinline]] void fold(float* channel, const float* staged) const {
    for (const Row& row : rows_)
      add_scaled(channel + row.at, stride_, staged + row.staged, 1, row.length, 1.0F);
  }

  const size_t size;
  /// Where the stretch of each tap starts.
  std::vector<size_t> taps;

 private:
  /// Every `stride_`th element of a row of the channel, from `at` on.
  struct Row {
    size_t at, staged, length;
  };

  size_t stride_;
  std::vector<Row> rows_;
};

/// Whether the windows have only a height and a width.
inline bool is_flat(const Slides& slides) {
  const Slide& depth = slides[0];
  return depth.length == 1 && depth.count == 1 && depth.size == 1 && depth.before == 0;
}

/// Two ways to convolve float32 that are quicker than unfolding, and return false where they are
/// not.
bool convolve_depthwise(const Convolution& c, Convolution::Part unknown, View x, View weight,
                        View y);
bool convolve_by_winograd(const Convolution& c, Convolution::Part unknown, View x, View weight,
                          View y);

}  // namespace sampan
