#include "backend/cpu/strokes.h"

namespace sampan {

std::vector<Stroke> trace(const Slides& slides, const Block& block) {
  const auto& [depth, height, width] = slides;
  const int64_t end = block.first_window + block.windows;
  std::vector<Stroke> strokes;
  const auto add = [&](auto... fields) {
    const Stroke next{static_cast<size_t>(fields)...};
    Stroke* last = strokes.empty() ? nullptr : &strokes.back();
    if (last && last->tap == next.tap && last->y + last->length == next.y &&
        last->x + last->length * width.stride == next.x) {
      last->length += next.length;
    } else {
      strokes.push_back(next);
    }
  };
  for (int64_t tap = 0; tap < volume(slides, &Slide::size); ++tap) {
    const int64_t k = tap % width.size, j = tap / width.size % height.size,
                  i = tap / width.size / height.size;
    // The windows of a row in which this tap falls inside.
    const auto windows_before = [&](int64_t position) {
      const int64_t distance = std::max<int64_t>(position - width.at(0, k), 0);
      return std::min(width.count, (distance + width.stride - 1) / width.stride);
    };
    const int64_t low = windows_before(0), high = windows_before(width.length);
    for (int64_t row = block.first_window / width.count; row * width.count < end; ++row) {
      const int64_t d = depth.at(row / height.count, i), h = height.at(row % height.count, j);
      const int64_t start = row * width.count, from = std::max(start + low, block.first_window),
                    to = std::min(start + high, end);
      if (d < 0 || d >= depth.length || h < 0 || h >= height.length || from >= to) continue;
      add(tap, from - block.first_window,
          (d * height.length + h) * width.length + width.at(from - start, k), from, to - from);
    }
  }
  return strokes;
}

}  // namespace sampan
