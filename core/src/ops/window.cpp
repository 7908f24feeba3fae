// Window functions for signal processing.
#include <numbers>

#include "ops/op.h"

namespace sampan {
namespace {

/// `taper` of points evenly spread from -1 to 1. A periodic window leaves out the last of them.
Tensor window(std::string_view op, int64_t length, bool periodic, DType dtype,
              const std::function<Tensor(const Tensor&)>& taper) {
  require(length >= 0, op, "window_length must not be negative, got ", length);
  require<TypeError>(kind_of(dtype) == Kind::Float, op, "dtype must be a float one, got ", dtype);
  if (length <= 1) return ones({length}, dtype);
  const double span = static_cast<double>(length) - (periodic ? 0 : 1);
  return astype(taper(arange(length, {}, 1, DType::Float64) * 2 / span - 1), dtype);
}

Tensor half_turns(const Tensor& t, int n) { return cos(t * (n * std::numbers::pi)); }

}  // namespace

/// A raised cosine that falls to zero.
/// @op
Tensor hann_window(int64_t window_length, bool periodic /* = true */,
                   DType dtype /* = DType::Float32 */) {
  return window("hann_window", window_length, periodic, dtype,
                [](const Tensor& t) { return (1 + half_turns(t, 1)) / 2; });
}

/// A cosine of height `beta`, raised by `alpha`.
/// @op
Tensor hamming_window(int64_t window_length, bool periodic /* = true */, double alpha /* = 0.54 */,
                      double beta /* = 0.46 */, DType dtype /* = DType::Float32 */) {
  return window("hamming_window", window_length, periodic, dtype,
                [=](const Tensor& t) { return alpha + beta * half_turns(t, 1); });
}

/// Blackman's sum of two cosines.
/// @op
Tensor blackman_window(int64_t window_length, bool periodic /* = true */,
                       DType dtype /* = DType::Float32 */) {
  return window("blackman_window", window_length, periodic, dtype, [](const Tensor& t) {
    return 0.42 + 0.5 * half_turns(t, 1) + 0.08 * half_turns(t, 2);
  });
}

/// A triangle.
/// @op
Tensor bartlett_window(int64_t window_length, bool periodic /* = true */,
                       DType dtype /* = DType::Float32 */) {
  return window("bartlett_window", window_length, periodic, dtype,
                [](const Tensor& t) { return 1 - abs(t); });
}

/// Kaiser's Bessel window, which narrows as `beta` grows.
/// @op
Tensor kaiser_window(int64_t window_length, bool periodic /* = true */, double beta /* = 12.0 */,
                     DType dtype /* = DType::Float32 */) {
  return window("kaiser_window", window_length, periodic, dtype, [=](const Tensor& t) {
    const Tensor peak = full({}, std::abs(beta), DType::Float64), at = peak * sqrt(1 - square(t));
    return i0e(at) / i0e(peak) * exp(at - peak);
  });
}

}  // namespace sampan
