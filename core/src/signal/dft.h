#pragma once

#include "sampan/tensor.h"

namespace sampan {

/// The sign of the exponent in a Fourier transform.
enum class Direction { Forward = -1, Inverse = 1 };

/// The discrete Fourier transform of the complex128 `z` along `axis`, with no scaling.
Tensor dft(const Tensor& z, int64_t axis, Direction direction);

}  // namespace sampan
