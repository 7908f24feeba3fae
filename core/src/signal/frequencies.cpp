// Where each frequency lies in the result of a Fourier transform.
#include "ops/op.h"

namespace sampan {
namespace {

/// The frequencies of the first `count` results for `n` samples that are `d` apart. From
/// `first_negative` on they are negative.
Tensor bin_frequencies(std::string_view op, int64_t n, double d, int64_t count,
                       int64_t first_negative, std::optional<DType> dtype) {
  require(n > 0 && d != 0, op, "n must be positive and d must not be 0, got ", n, " and ", d);
  const DType wanted = dtype.value_or(default_dtype());
  require<TypeError>(is_inexact(wanted), op, "dtype must be a float one, got ", wanted);
  const Tensor k = arange(count, {}, 1, DType::Float64);
  return astype(where(k < first_negative, k, k - n) / (static_cast<double>(n) * d), wanted);
}

Tensor rolled_by_half(std::string_view op, const Tensor& x, const Axes& axes, int sign) {
  if (x.ndim() == 0) return clone(x);
  const Axes rolled = reduced_axes(op, x, axes);
  Ints shifts;
  for (const int64_t axis : rolled) shifts.push_back(sign * (x.shape(axis) / 2));
  return roll(x, shifts, rolled);
}

}  // namespace

/// The frequency of each result of `fft`, for `n` samples that are `d` apart.
/// @op in=fft
Tensor fftfreq(int64_t n, double d /* = 1.0 */, std::optional<DType> dtype /* = {} */) {
  return bin_frequencies("fftfreq", n, d, n, n - n / 2, dtype);
}

/// The frequency of each result of `rfft`, for `n` samples that are `d` apart.
/// @op in=fft
Tensor rfftfreq(int64_t n, double d /* = 1.0 */, std::optional<DType> dtype /* = {} */) {
  return bin_frequencies("rfftfreq", n, d, n / 2 + 1, n, dtype);
}

/// Moves the frequency zero to the middle of each of `axes`, or of all.
/// @op in=fft flow=move
Tensor fftshift(const Tensor& x, const Axes& axes /* = {} */) {
  return rolled_by_half("fftshift", x, axes, 1);
}

/// The inverse of `fftshift`.
/// @op in=fft flow=move
Tensor ifftshift(const Tensor& x, const Axes& axes /* = {} */) {
  return rolled_by_half("ifftshift", x, axes, -1);
}

}  // namespace sampan
