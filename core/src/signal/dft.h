#pragma once

#include "backend/backend.h"
#include "sampan/tensor.h"

namespace sampan {

/// The sign of the exponent in a Fourier transform.
enum class Direction { Forward = -1, Inverse = 1 };

/// `z` cut, or extended with zeros, to `length` along `axis`.
Tensor with_length(const Tensor& z, int64_t axis, int64_t length);

/// `z` with the element at -k in the place of that at k, along `axis`.
Tensor mirrored(const Tensor& z, int64_t axis);

/// Which elements in half of a Hermitian signal of length `n` have a mirror image in the other.
Tensor has_mirror_image(const Tensor& half, int64_t axis, int64_t n);

/// The first `kept` elements of the transform of `x` along `axis`. A real `dtype` takes their real
/// parts.
Tensor dft(const Tensor& x, int64_t axis, const Fourier& f, int64_t kept, DType dtype);

}  // namespace sampan
