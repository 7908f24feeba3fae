#include "linalg/matrices.h"

#include "backend/backend.h"

namespace sampan {

Tensor precise(const Tensor& x) {
  return astype(x, is_complex(x) ? DType::Complex128 : DType::Float64);
}

Tensor as_precise_as(const Tensor& result, const Tensor& x) {
  const DType parts = is_inexact(x.dtype()) ? real_dtype(x.dtype()) : default_dtype();
  return astype(result, is_complex(result) ? promote_types(parts, DType::Complex64) : parts);
}

Tensor matrices(std::string_view op, const Tensor& x) {
  require(x.ndim() >= 2, op, "a matrix needs two axes, got ", x.shape());
  return precise(x);
}

Tensor square_matrices(std::string_view op, const Tensor& x) {
  require(x.ndim() < 2 || x.shape(-1) == x.shape(-2), op, "the matrix must be square, got ",
          x.shape());
  return matrices(op, x);
}

Shape stack_shape(const Tensor& x, const Shape& last) {
  Shape shape(x.shape().begin(), x.shape().end() - 2);
  shape.insert(shape.end(), last.begin(), last.end());
  return shape;
}

Tensor hermitian_from_lower(const Tensor& x) {
  const Tensor below = tril(x, -1);
  return below + adjoint(below) + diag_embed(real(diagonals(x)));
}

Tensor workspace(const Tensor& x, const Shape& shape) {
  Tensor copy = allocate("linalg", shape, x.dtype(), backend_of(x));
  backend_of(x).copy(view_of(copy), view_of(x));
  return copy;
}

Tensor room(const Tensor& a, const Shape& each, DType dtype) {
  return allocate("linalg", stack_shape(a, each), dtype, backend_of(a));
}

Tensor room_for_vectors(const Tensor& a, int64_t number, int64_t size) {
  return workspace(eye(number, size, a.dtype()), stack_shape(a, {number, size}));
}

Tensor factor(Factoring how, const Tensor& a, const Tensors& others) {
  Tensor copy = workspace(a, a.shape());
  std::vector<View> views;
  for (const Tensor& other : others) views.push_back(view_of(other));
  if (a.size() > 0) backend_of(a).factor(how, view_of(copy), views);
  return copy;
}

Tensor of_leading_vectors(std::string_view op, const Tensor& g, int64_t axis, int64_t k) {
  require<NotImplementedError>(!anywhere(narrow(g, axis, k, g.shape(axis) - k) != 0), op,
                               "only the first ", k, " vectors have a gradient");
  return narrow(g, axis, 0, k);
}

Tensor left_divide(const Tensor& a, const Tensor& b, bool upper) {
  Shape shape = common_shape("triangular_solve", stack_shape(a), stack_shape(b));
  shape.insert(shape.end(), {b.shape(-2), b.shape(-1)});
  const Tensor x = workspace(b, shape);
  const Tensor triangle = workspace(a, stack_shape(x, {a.shape(-2), a.shape(-1)}));
  if (x.size() > 0) backend_of(x).substitute(view_of(x), view_of(triangle), upper);
  record_joint("triangular_solve", {x}, {a, b}, {a, x}, [upper](auto& g, auto& saved) {
    const Tensor of_b = left_divide(adjoint(saved[0]), g[0], !upper);
    const Tensor of_a = -matmul(of_b, adjoint(saved[1]));
    return Tensors{upper ? triu(of_a) : tril(of_a), of_b};
  });
  return x;
}

Tensor right_divide(const Tensor& b, const Tensor& a, bool upper) {
  return matrix_transpose(left_divide(matrix_transpose(a), matrix_transpose(b), !upper));
}

void check_system(std::string_view op, const Tensor& a, const Tensor& b) {
  require(a.dtype() == b.dtype(), op, "dtypes must agree, got ", a.dtype(), " and ", b.dtype());
  require(a.ndim() >= 2 && b.ndim() >= 2, op, "both sides must be matrices, got ", a.shape(),
          " and ", b.shape());
  require(a.shape(-2) == b.shape(-2), op, "both sides need as many rows, got ", a.shape(), " and ",
          b.shape());
  common_shape(op, stack_shape(a), stack_shape(b));
}

}  // namespace sampan
