#include "backend/backend.h"
#include "ops/precision.h"

namespace sampan {
namespace {

Shape batch_of(const Tensor& x) { return {x.shape().begin(), x.shape().end() - 2}; }

}  // namespace

Tensor gemm(const Tensor& a, const Tensor& b) {
  if (a.ndim() > 2 && b.ndim() == 2) {  // One tall product beats many small ones.
    Shape shape = a.shape();
    shape.back() = b.shape(-1);
    return reshape_exactly(gemm(flatten(a, 0, -2), b), shape);
  }
  Shape shape = common_shape("matmul", batch_of(a), batch_of(b));
  shape.insert(shape.end(), {a.shape(-2), b.shape(-1)});
  const Tensor out = allocate("matmul", std::move(shape), a.dtype(), backend_of(a));
  const bool is_compact = a.dtype() == DType::Float32 && is_half(b.dtype()) && out.ndim() == 2 &&
                          b.size() > 0 && out.size() > 0;
  if (!is_compact || !backend_of(a).compact_gemm(view_of(out), view_of(a), view_of(b))) {
    if (b.dtype() != a.dtype()) return gemm(a, astype(b, a.dtype()));
    backend_of(a).gemm(view_of(out), view_of(a), view_of(b));
  }
  // The gradient of a transposed weight is computed in the weight's own layout, which saves a copy.
  const bool is_transposed = b.ndim() == 2 && b.strides()[0] < b.strides()[1];
  const auto for_b = [is_transposed](auto& arrived, auto& a) {
    const Tensor& g = rounded_like(arrived, a);
    return is_transposed ? matrix_transpose(matmul(g, a, true, false)) : matmul(a, g, true, false);
  };
  const auto for_a = [](auto& g, auto& b) { return matmul(rounded_like(g, b), b, false, true); };
  return record("matmul", out).keeping_halves(takes_halves(out)).wrt(a, for_a, b).wrt(b, for_b, a);
}

/// The matrix product over the last two axes; the others broadcast. A vector is a row or a column.
/// @op method in=paddle,linalg flow=product
Tensor matmul(const Tensor& x, const Tensor& y, bool transpose_x /* = false */,
              bool transpose_y /* = false */) {
  require(x.ndim() > 0 && y.ndim() > 0, "matmul", "both sides need at least one axis, got ",
          x.shape(), " and ", y.shape());
  const Tensor a = x.ndim() == 1 ? unsqueeze(x, 0) : transpose_x ? matrix_transpose(x) : x;
  const Tensor b = y.ndim() == 1 ? unsqueeze(y, 1) : transpose_y ? matrix_transpose(y) : y;
  require(a.shape(-1) == b.shape(-2), "matmul", "inner sizes must agree, got ", x.shape(),
          transpose_x ? " transposed" : "", " and ", y.shape(), transpose_y ? " transposed" : "");
  for (int64_t axis = -3; -axis <= std::min(a.ndim(), b.ndim()); --axis) {
    require(a.shape(axis) == b.shape(axis) || a.shape(axis) == 1 || b.shape(axis) == 1, "matmul",
            "batch sizes must broadcast together, got ", x.shape(), " and ", y.shape());
  }
  // Paddle casts the right side to the left's dtype, where other ops would promote.
  const DType dtype =
      kind_of(x.dtype()) == kind_of(y.dtype()) ? x.dtype() : result_dtype("matmul", x, y);
  const DType wide = x.dtype() == dtype && takes_halves(x) ? dtype : compute_dtype(dtype);
  Tensor out = as_totals("matmul", gemm(astype(a, wide), b), dtype);
  if (x.ndim() == 1) out = squeeze(out, -2);
  return y.ndim() == 1 ? squeeze(out, -1) : out;
}

/// The matrix product, as `matmul` gives it.
/// @op method flow=product
Tensor mm(const Tensor& input, const Tensor& mat2) { return matmul(input, mat2); }

}  // namespace sampan
