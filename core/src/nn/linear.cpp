#include "ops/op.h"

namespace sampan {

/// `x` times `weight`, whose shape is [in_features, out_features], plus `bias`.
/// @layer Linear start=linear_weights weights=weight,bias wrapped
/// @op multiplies in=nn.functional flow=product
Tensor linear(const Tensor& x, const Tensor& weight, const Tensor& bias /* = {} */) {
  require(x.dtype() == weight.dtype(), "linear", "x and the weight must have one dtype, got ",
          x.dtype(), " and ", weight.dtype(), "; cast x with astype");
  const Tensor product = matmul(x, weight);
  return bias.defined() ? add_into(product, bias) : product;
}

/// For each output, `x1` times a matrix times `x2`, plus `bias`. The weight's shape is
/// [out_features, in1_features, in2_features].
/// @layer Bilinear start=bilinear_form_weights weights=weight,bias wrapped
/// @op widens in=nn.functional
Tensor bilinear(const Tensor& x1, const Tensor& x2, const Tensor& weight,
                const Tensor& bias /* = {} */) {
  require(x1.ndim() == 2 && weight.ndim() == 3 && x1.shape(1) == weight.shape(1) &&
              x2.shape() == Shape{x1.shape(0), weight.shape(2)},
          "bilinear", "x1, x2 and the weight must be [batch, in1], [batch, in2] and ",
          "[out, in1, in2], got ", x1.shape(), ", ", x2.shape(), " and ", weight.shape());
  require(x1.dtype() == weight.dtype() && x2.dtype() == weight.dtype(), "bilinear",
          "dtypes must agree, got ", x1.dtype(), ", ", x2.dtype(), " and ", weight.dtype());
  const Tensor forms = matrix_transpose(sum(matmul(x1, weight) * x2, -1));
  return bias.defined() ? forms + broadcast("bilinear", bias, forms.shape()) : contiguous(forms);
}

}  // namespace sampan
