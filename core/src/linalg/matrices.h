// What the ops on stacks of matrices share. They all compute in float64 or complex128.
#pragma once

#include "backend/factorings.h"
#include "ops/op.h"

namespace sampan {

/// `x` in float64 or complex128.
Tensor precise(const Tensor& x);
/// A `result` in the precision of `x`. It stays real or complex.
Tensor as_precise_as(const Tensor& result, const Tensor& x);
/// `precise(x)`. Throws unless `x` is a stack of matrices, or of square ones.
Tensor matrices(std::string_view op, const Tensor& x);
Tensor square_matrices(std::string_view op, const Tensor& x);

/// The axes of `x` before its matrices, and then `last`.
Shape stack_shape(const Tensor& x, const Shape& last = {});
/// The smaller side of the matrices.
inline int64_t short_side(const Tensor& x) { return std::min(x.shape(-2), x.shape(-1)); }

/// The conjugate transpose.
inline Tensor adjoint(const Tensor& x) { return conj(matrix_transpose(x)); }
inline Tensor diagonals(const Tensor& x) { return diagonal(x, 0, -2, -1); }
/// The identity that multiplies `x` from the right.
inline Tensor identity_for(const Tensor& x) { return eye(x.shape(-1), {}, x.dtype()); }
/// The Hermitian matrix that has the lower half of `x`.
Tensor hermitian_from_lower(const Tensor& x);
inline bool anywhere(const Tensor& mask) { return item(any(mask)).integer() != 0; }

/// A new dense tensor with no history: `x` stretched to `shape`.
Tensor workspace(const Tensor& x, const Shape& shape);
/// Room for one result of `factor` for each matrix of `a`.
Tensor room(const Tensor& a, const Shape& each, DType dtype);
/// Room for `number` vectors of `size`. They start as the identity's, which suits an empty `a`.
Tensor room_for_vectors(const Tensor& a, int64_t number, int64_t size);
/// Runs the kernel on a copy of `a`, and gives that copy.
Tensor factor(Factoring how, const Tensor& a, const Tensors& others = {});
/// Vectors as the kernel leaves them, turned into columns.
inline Tensor as_columns(const Tensor& rows) { return contiguous(matrix_transpose(rows)); }
/// The gradient of the first `k` vectors along `axis`. The rest only complete a basis, in any way,
/// so a gradient that reaches them is an error.
Tensor of_leading_vectors(std::string_view op, const Tensor& g, int64_t axis, int64_t k);

// These take precise tensors whose shapes are known to fit, and have gradients.

/// The x for which `a` x = `b`, reading only one half of `a`.
Tensor left_divide(const Tensor& a, const Tensor& b, bool upper);
/// The x for which x `a` = `b`, likewise.
Tensor right_divide(const Tensor& b, const Tensor& a, bool upper);

/// Throws unless `b` can be the right side of the square system `a`.
void check_system(std::string_view op, const Tensor& a, const Tensor& b);

}  // namespace sampan
