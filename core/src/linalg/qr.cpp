#include "linalg/matrices.h"

namespace sampan {
namespace {

/// The gradient of Q R from those of its reduced factors.
Tensor qr_gradient(const Tensor& q, const Tensor& r, const Tensor& of_q, const Tensor& of_r) {
  const int64_t k = r.shape(-2), extra = r.shape(-1) - k;
  if (extra >
      0) {  // The columns beyond the square only ride along: they are Q^H times the input's.
    const Tensor of_rest = narrow(of_r, -1, k, extra), rest = matmul(q, narrow(r, -1, k, extra));
    const Tensor square = qr_gradient(q, narrow(r, -1, 0, k), of_q + matmul(rest, adjoint(of_rest)),
                                      narrow(of_r, -1, 0, k));
    return concat({square, matmul(q, of_rest)}, -1);
  }
  const Tensor middle = hermitian_from_lower(matmul(r, adjoint(of_r)) - matmul(adjoint(of_q), q));
  return right_divide(of_q + matmul(q, middle), adjoint(r), false);
}

}  // namespace

/// Q with orthonormal columns and the upper triangular R, whose product is `x`. In `mode`
/// "complete" Q is square, in "reduced" it has no more columns than `x`, and in "r" it is empty.
/// @op method in=linalg
std::tuple<Tensor, Tensor> qr(const Tensor& x, const std::string& mode /* = "reduced" */) {
  require(mode == "reduced" || mode == "complete" || mode == "r", "qr",
          "mode must be 'reduced', 'complete' or 'r', got '", mode, "'");
  const Tensor a = matrices("qr", x);
  const int64_t k = short_side(a), vectors = mode == "complete" ? a.shape(-2) : k;
  const Tensor rows = room_for_vectors(a, vectors, a.shape(-2));
  const Tensor r = triu(narrow(factor(Factoring::Qr, a, {rows}), -2, 0, vectors));
  const Tensor q = as_columns(rows);
  record_joint("qr", {q, r}, {a}, {q, r}, [k](auto& g, auto& saved) {
    return Tensors{qr_gradient(narrow(saved[0], -1, 0, k), narrow(saved[1], -2, 0, k),
                               of_leading_vectors("qr", g[0], -1, k), narrow(g[1], -2, 0, k))};
  });
  return {as_precise_as(mode == "r" ? zeros({0}, q.dtype()) : q, x), as_precise_as(r, x)};
}

/// The first columns of the product of the reflections I - tau v v^H, where each v is a 1 above the
/// part of a column of `x` that lies below the diagonal.
/// @op method in=linalg
Tensor householder_product(const Tensor& x, const Tensor& tau) {
  constexpr std::string_view op = "householder_product";
  require<AssertionError>(x.dtype() == tau.dtype(), op, "dtypes must agree, got ", x.dtype(),
                          " and ", tau.dtype());
  require<AssertionError>(x.ndim() >= 2 && tau.ndim() >= 1 &&
                              tau.shape() == stack_shape(x, {tau.shape(-1)}) &&
                              x.shape(-2) >= x.shape(-1) && x.shape(-1) >= tau.shape(-1),
                          op, "each matrix needs no more columns than rows, and no more taus than ",
                          "columns, got ", x.shape(), " and ", tau.shape());
  // The product is I - V T V^H, for a triangular T whose inverse is known.
  const Tensor a = precise(x), scales = unsqueeze(precise(tau), -1);
  const Tensor identity = eye(a.shape(-2), a.shape(-1), a.dtype());
  const Tensor v = narrow(tril(a, -1) + identity, -1, 0, tau.shape(-1)), vh = adjoint(v);
  const Tensor links = identity_for(v) + scales * triu(matmul(vh, v), 1);
  const Tensor q =
      identity - matmul(v, left_divide(links, scales * narrow(vh, -1, 0, a.shape(-1)), true));
  return as_precise_as(q, x);
}

/// `y` times `householder_product(x, tau)`, or its transpose, from the left or the right.
/// @op method widens in=linalg
Tensor ormqr(const Tensor& x, const Tensor& tau, const Tensor& y, bool left /* = true */,
             bool transpose /* = false */) {
  const Tensor q = householder_product(x, tau);
  require<AssertionError>(y.dtype() == x.dtype() && y.ndim() == x.ndim() &&
                              y.shape(left ? -2 : -1) == q.shape(left != transpose ? -1 : -2),
                          "ormqr", "y must fit a product of ", x.dtype(), " ", q.shape(), ", got ",
                          y.dtype(), " ", y.shape());
  return left ? matmul(q, y, transpose) : matmul(y, q, false, transpose);
}

}  // namespace sampan
