// What the ops of object detection share. A box is its corners (x1, y1, x2, y2). Where `pixel` is 1
// rather than 0, the corners name the first and the last pixel, so each side is longer by 1.
#pragma once

#include "nn/spatial.h"

namespace sampan {

/// Throws unless `x` has the `shape`, in which -1 stands for any size.
void check_axes(std::string_view op, std::string_view name, const Tensor& x, const Shape& shape);

/// The same, and it must be of a float dtype.
void check_floats(std::string_view op, std::string_view name, const Tensor& x, const Shape& shape);

/// The height and the width of the batch of images `x`, which must have pixels.
Ints image_size(std::string_view op, std::string_view name, const Tensor& x);

/// The image that each of `total` boxes belongs to, from the number of boxes in each image.
Ints image_of_each(std::string_view op, std::string_view name, const Tensor& counts, int64_t total);

/// A new tensor of `shape` that holds `numbers`.
Tensor tensor_of(const std::vector<double>& numbers, const Shape& shape, DType dtype);

/// The (x, y) of each cell of a grid, in the shape [height, width, 2].
Tensor cell_positions(int64_t height, int64_t width, DType dtype);

/// The first or the second pair of numbers on the last axis.
Tensor pair_at(const Tensor& x, int64_t which);

/// The corners of boxes with the given centres and sizes.
Tensor box_corners(const Tensor& centre, const Tensor& size);

/// `priors`, moved by `shift` times their size and then scaled by exp(`growth`).
Tensor moved_boxes(const Tensor& priors, const Tensor& shift, const Tensor& growth, double pixel);

/// The area of the box whose corners start at `box`, or 0 if they are in the wrong order.
double box_area(const double* box, double pixel);

/// The positions of `scores` along their last axis, from the highest. Equal ones keep their order.
Ints best_first(const Tensor& scores);

/// Those of `candidates`, in order, that overlap no earlier kept one by more than `threshold`.
/// `corners` has four numbers for each box. It stops at `limit` boxes. While the threshold is above
/// 0.5, each kept box multiplies it by `eta`.
Ints greedy_nms(const std::vector<double>& corners, const Ints& candidates, double threshold,
                int64_t limit, double pixel = 0, double eta = 1);

}  // namespace sampan
