// Which elements of its input a convolution reads.
#pragma once

#include <cstddef>
#include <vector>

#include "backend/windows.h"

namespace sampan {

/// Neighbouring windows of an image, in row-major order.
struct Block {
  int64_t first_window, windows;
};

/// What one tap reads as `length` neighbouring windows pass: `column` counts windows in the block,
/// `x` and `y` count elements from the start of a channel.
struct Stroke {
  size_t tap, column, x, y, length;
};

/// The strokes of a block, which serve every image and channel. They leave out the padding.
std::vector<Stroke> trace(const Slides& slides, const Block& block);

}  // namespace sampan
