// The fast Fourier transform. What a back end's kernel declines becomes small matrix products.
#include "signal/dft.h"

#include <bit>
#include <numbers>

#include "ops/op.h"

namespace sampan {
namespace {

/// The largest factor that one product takes off a length.
constexpr int64_t kRadix = 32;
/// Up to this length, a product with the whole matrix is quicker than a convolution.
constexpr int64_t kDirectLength = 256;

/// The `n`th roots of unity to the integer `powers`.
Tensor unit_roots(const Tensor& powers, int64_t n, Direction direction) {
  const double step = 2 * std::numbers::pi * static_cast<int>(direction) / static_cast<double>(n);
  const Tensor steps = powers % n, angles = astype(steps, DType::Float64) * step;
  // Quarter turns are exact, so that simple inputs give whole numbers.
  const Tensor is_quarter = steps * 4 % n == 0;
  const auto exact = [&](const Tensor& part) { return where(is_quarter, round(part), part); };
  return complex(exact(cos(angles)), exact(sin(angles)));
}

/// What `dft` gives, or an undefined tensor if the back end declines.
Tensor kernel_dft(const Tensor& x, int64_t axis, const Fourier& f, int64_t kept, DType dtype) {
  Shape shape = x.shape();
  shape[axis] = kept;
  const Tensor out = allocate("fft", shape, dtype, backend_of(x));
  const bool is_done =
      backend_of(x).fourier(f, view_of(swapaxes(out, axis, -1)), view_of(swapaxes(x, axis, -1)));
  return is_done ? out : Tensor();
}

/// The transform of each column by its definition. Real products are the quicker kernel.
Tensor direct_dft(const Tensor& z, Direction direction) {
  const int64_t n = z.shape(0);
  const Tensor k = arange(n), roots = unit_roots(k, n, direction);
  const Tensor matrix = take(roots, outer(narrow(k, 0, 1, n - 1), k) % n);
  const auto times = [&](const Tensor& part, const Tensor& columns) {
    return as_complex(
        reshape_exactly(matmul(part, flatten(as_real(columns), 1)), {n - 1, z.shape(1), 2}));
  };
  // The cosines cancel a constant, and the sines whatever is symmetric. Leaving those out gives
  // exact zeros in place of rounding errors.
  const Tensor cosines = times(real(matrix), z - narrow(z, 0, 0, 1));
  const Tensor sines = times(imag(matrix), z - mirrored(z, 0));
  return concat({sum(z, 0, {}, true), cosines + sines * std::complex<double>(0, 0.5)});
}

Tensor column_dft(const Tensor& z, Direction direction);

/// Bluestein's transform for a length with no small factor: a convolution with a chirp, which
/// transforms of a power of two compute.
Tensor chirp_dft(const Tensor& z, Direction direction) {
  const int64_t n = z.shape(0), m = static_cast<int64_t>(std::bit_ceil<uint64_t>(2 * n - 1));
  const Tensor chirp = unsqueeze(unit_roots(square(arange(n)), 2 * n, direction), 1);
  const Tensor filter = conj(
      concat({chirp, zeros({m - 2 * n + 1, 1}, z.dtype()), flip(narrow(chirp, 0, 1, n - 1), 0)}));
  const Tensor padded = with_length(z * chirp, 0, m);
  const Tensor spectrum =
      column_dft(padded, Direction::Forward) * (column_dft(filter, Direction::Forward) / m);
  return narrow(column_dft(spectrum, Direction::Inverse), 0, 0, n) * chirp;
}

/// Cooley and Tukey's step: with n = p q, transforms of length p, a twist, and those of length q.
Tensor column_dft(const Tensor& z, Direction direction) {
  const int64_t n = z.shape(0);
  if (Tensor y = kernel_dft(z, 0, {n, direction == Direction::Inverse}, n, z.dtype()); y.defined())
    return y;
  int64_t p = kRadix;
  while (n % p != 0) --p;
  if (p == n || (p == 1 && n <= kDirectLength)) return direct_dft(z, direction);
  if (p == 1) return chirp_dft(z, direction);
  const int64_t q = n / p;
  const Tensor first = reshape(column_dft(reshape(z, {p, -1}), direction), {p, q, -1});
  const Tensor twist = unsqueeze(unit_roots(outer(arange(p), arange(q)), n, direction), 2);
  return reshape(column_dft(reshape(swapaxes(first * twist, 0, 1), {q, -1}), direction), {n, -1});
}

Tensor doubled(const Tensor& half, int64_t axis, const Fourier& f) {
  return f.is_half ? where(has_mirror_image(half, axis, f.length), half * 2, half) : half;
}

Tensor composite_dft(const Tensor& x, int64_t axis, const Fourier& f, int64_t kept, DType dtype) {
  const Tensor whole = with_length(doubled(astype(x, DType::Complex128), axis, f), axis, f.length);
  Tensor z = swapaxes(whole, 0, axis);
  if (z.size() > 0) {
    const Direction direction = f.is_inverse ? Direction::Inverse : Direction::Forward;
    z = reshape(column_dft(reshape(z, {f.length, -1}), direction), z.shape());
  }
  // A complex product would lose the signs of zeros.
  return astype(as_complex(as_real(clone(swapaxes(narrow(z, 0, 0, kept), 0, axis))) * f.scale),
                dtype);
}

}  // namespace

Tensor with_length(const Tensor& z, int64_t axis, int64_t length) {
  if (length <= z.shape(axis)) return narrow(z, axis, 0, length);
  Shape missing = z.shape();
  missing[axis] = length - z.shape(axis);
  return concat({z, zeros(missing, z.dtype())}, axis);
}

Tensor mirrored(const Tensor& z, int64_t axis) {
  const int64_t n = z.shape(axis);
  return index_select(z, (n - arange(n)) % n, axis);
}

Tensor has_mirror_image(const Tensor& half, int64_t axis, int64_t n) {
  return along_axis(arange(half.shape(axis)), axis, half.ndim()) * 2 % n != 0;
}

Tensor dft(const Tensor& x, int64_t axis, const Fourier& f, int64_t kept, DType dtype) {
  if (is_half(dtype)) return astype(dft(x, axis, f, kept, DType::Float64), dtype);
  const int64_t used = std::min(x.shape(axis), f.is_half ? f.length / 2 + 1 : f.length);
  const bool is_wide = is_inexact(x.dtype()) && !is_half(x.dtype());
  const Tensor part = narrow(is_wide ? x : astype(x, DType::Float64), axis, 0, used);
  Tensor y = part.size() > 0 ? kernel_dft(detach(part), axis, f, kept, dtype) : Tensor();
  if (!y.defined()) y = clone(composite_dft(detach(part), axis, f, kept, dtype));
  // The transform's matrix is symmetric. Unless both sides are complex, the rule conjugates it.
  const bool is_inverse = f.is_inverse == (is_complex(part) && is_complex(y));
  return record("fft", y).wrt(part, [=](auto& g) {
    return doubled(dft(g, axis, {f.length, is_inverse, f.scale}, used, DType::Complex128), axis, f);
  });
}

}  // namespace sampan
