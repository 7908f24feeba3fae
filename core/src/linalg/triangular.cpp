// Triangular systems, and the Cholesky factor.
#include "linalg/matrices.h"

namespace sampan {

/// The solution of `x` out = `y`, reading only the upper or lower half of `x`. `transpose` solves
/// with that triangle's transpose, and `unitriangular` takes its diagonal as ones.
/// @op in=linalg
Tensor triangular_solve(const Tensor& x, const Tensor& y, bool upper /* = true */,
                        bool transpose /* = false */, bool unitriangular /* = false */) {
  Tensor a = square_matrices("triangular_solve", x);
  check_system("triangular_solve", x, y);
  if (unitriangular) a = where(identity_for(a) != 0, 1, a);
  if (transpose) a = matrix_transpose(a);
  return as_precise_as(left_divide(a, precise(y), upper != transpose), x);
}

/// The lower triangular L for which L L^H is the positive definite `x`, or with `upper` its
/// adjoint. It reads only that half of `x`.
/// @op method in=paddle,linalg
Tensor cholesky(const Tensor& x, bool upper /* = false */) {
  require<AssertionError>(x.ndim() >= 2 && x.shape(-1) == x.shape(-2), "cholesky",
                          "x must be a square matrix or a stack of them, got ", x.shape());
  if (upper) return contiguous(adjoint(cholesky(adjoint(x))));
  const Tensor a = precise(x), l = tril(factor(Factoring::Cholesky, a));
  require(!anywhere(real(diagonals(l)) <= 0), "cholesky", "the matrix is not positive definite");
  record_joint("cholesky", {l}, {a}, {l}, [](auto& g, auto& saved) {
    const Tensor& l = saved[0];
    const Tensor middle = hermitian_from_lower(matmul(adjoint(l), g[0])) / 2;
    return Tensors{right_divide(left_divide(adjoint(l), middle, true), l, false)};
  });
  return as_precise_as(l, x);
}

/// The solution of A out = `x`, given the Cholesky factor `y` of A.
/// @op method in=linalg
Tensor cholesky_solve(const Tensor& x, const Tensor& y, bool upper /* = false */) {
  const Tensor given = square_matrices("cholesky_solve", y), l = upper ? adjoint(given) : given;
  check_system("cholesky_solve", y, x);
  return as_precise_as(left_divide(adjoint(l), left_divide(l, precise(x), false), true), x);
}

/// The inverse of a matrix, given its Cholesky factor.
/// @op method in=linalg
Tensor cholesky_inverse(const Tensor& x, bool upper /* = false */) {
  const Tensor a = square_matrices("cholesky_inverse", x);
  require(!anywhere(diagonals(a) == 0), "cholesky_inverse", "the matrix is singular");
  return as_precise_as(cholesky_solve(identity_for(a), a, upper), x);
}

}  // namespace sampan
