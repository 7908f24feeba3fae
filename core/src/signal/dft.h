#pragma once

#include "sampan/tensor.h"

namespace sampan {

/// The sign of the exponent in a Fourier transform.
enum class Direction { Forward = -1, Inverse = 1 };

/// `z` cut, or extended with zeros, to `length` along `axis`.
Tensor with_length(const Tensor& z, int64_t axis, int64_t length);

/// `z` with the element at -k in the place of that at k, along `axis`.
Tensor mirrored(const Tensor& z, int64_t axis);

/// The discrete Fourier transform of the complex128 `z` along `axis`, with no scaling.
Tensor dft(const Tensor& z, int64_t axis, Direction direction);

}  // namespace sampan
