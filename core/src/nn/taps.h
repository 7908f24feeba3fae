// Convolution and pooling for a back end that lacks their kernels. Each gathers the elements under
// every tap of every window. They record nothing, and take what the kernels of the same names do.
#pragma once

#include "nn/spatial.h"

namespace sampan {

Tensor composite_conv(const Convolution& c, Convolution::Part unknown, const Tensor& x,
                      const Tensor& weight, const Tensor& y);
/// The largest elements, and their positions, in `shape`.
std::pair<Tensor, Tensor> composite_max_pool(const Slides& slides, const Tensor& x,
                                             const Shape& shape);
Tensor composite_sum_pool(const Slides& slides, bool transposed, const Tensor& from,
                          const Shape& shape);

}  // namespace sampan
