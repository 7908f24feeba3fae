#include "linalg/matrices.h"

namespace sampan {

/// Each square matrix multiplied by itself `n` times. A negative `n` does that to its inverse.
/// @op method in=linalg
Tensor matrix_power(const Tensor& x, int64_t n) {
  const Tensor a = square_matrices("matrix_power", x);
  if (n == 0) {
    const Tensor ones = room_for_vectors(a, a.shape(-1), a.shape(-1));
    return as_precise_as(record("matrix_power", ones).wrt(a, [](auto& g) { return zeros_like(g); }),
                         x);
  }
  Tensor base = n < 0 ? inverse(a) : clone(a), product;
  for (; n != 0; n /= 2) {
    if (n % 2 != 0) product = product.defined() ? matmul(product, base) : base;
    if (n / 2 != 0) base = matmul(base, base);
  }
  return as_precise_as(product, x);
}

/// The exponential of each square matrix: I + x + x² / 2! + …
/// @op in=linalg
Tensor matrix_exp(const Tensor& x) {
  if (x.ndim() == 0) return exp(x);
  const Tensor a = square_matrices("matrix_exp", x);
  if (a.size() == 0 || a.shape(-1) == 1) return exp(x);
  // Padé's approximant of this degree is exact to rounding for a norm of at most 1. So each matrix
  // is halved until it is that small, and its result squared as often.
  constexpr int kDegree = 8;
  const Tensor sizes = matrix_norm(detach(a), 1, {-2, -1}, true);
  const Tensor halvings = where(isfinite(sizes), clip(ceil(log2(sizes)), 0), 0);
  const Tensor small = a * pow(0.5, halvings);
  Tensor term = identity_for(a), above = term, below = term;
  for (int k = 1; k <= kDegree; ++k) {
    term = matmul(term, small) * ((kDegree - k + 1.0) / (k * (2 * kDegree - k + 1)));
    above = above + term;
    below = k % 2 == 0 ? below + term : below - term;
  }
  Tensor result = solve(below, above);
  for (int done = 0; anywhere(halvings > done); ++done) {
    result = where(halvings > done, matmul(result, result), result);
  }
  return as_precise_as(result, x);
}

}  // namespace sampan
