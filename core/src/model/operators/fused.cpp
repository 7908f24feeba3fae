// What `fuse` puts in the place of several nodes.
#include "model/operator.h"
#include "nn/attention.h"

namespace sampan::model {
namespace {

Tensor layer_norm_of_last_axis(Step& s) {
  return affine_layer_norm(s[0], {s[0].shape(-1)}, s[2], s[3], item(s[1]).real());
}

Tensor fold_batch_norm(Step& s) {
  const DType dtype = s[0].dtype();
  const Tensor scale = without_half(s[1]) * rsqrt(without_half(s[4]) + s.real("epsilon"));
  s.expect(s[0].ndim() > 2 && scale.shape() == Shape{s[0].shape(0)}, "a scale for each filter");
  s.more = {astype((s.has(5) ? s[5] - s[3] : -s[3]) * scale + s[2], dtype)};
  return astype(s[0] * along_axis(scale, 0, s[0].ndim()), dtype);
}

/// The inputs are the queries, the transposed keys, the values, a mask, a factor and a divisor.
Tensor attention(Step& s) {
  const double scale = s.has(4) ? item(s[4]).real() : s.has(5) ? 1 / item(s[5]).real() : 1;
  const int64_t axis = s.integer("axis", s.opset < 13 ? 1 : -1);
  const bool has_heads = s[0].ndim() == 4 && s[1].ndim() == 4 && s[2].ndim() == 4;
  if (has_heads && (axis == -1 || axis == 3) && s[0].dtype() == DType::Float32) {
    const Shape scores{s[0].shape(0), s[0].shape(1), s[0].shape(2), s[1].shape(3)};
    const bool fits = !s.has(3) || common_shape("Attention", scores, s[3].shape()) == scores;
    if (fits && s[1].shape(1) == scores[1] && s[1].shape(2) == s[0].shape(3) &&
        s[2].shape(2) == scores[3])
      return attend({s[0], matrix_transpose(s[1]), s[2], s[3], scale});
  }
  const Tensor scores = matmul(s[0] * scale, s[1]);
  return matmul(probabilities(s, s.has(3) ? scores + s[3] : scores), s[2]);
}

/// The same elements, in the layout that a product of integers reads.
Tensor with_dense_columns(Step& s) {
  return s[0].ndim() == 2 ? matrix_transpose(contiguous(matrix_transpose(s[0]))) : s[0];
}

constexpr Operator kFused[] = {
    {"Attention", "xxx|xkk", "axis:i?", attention},
    {"DenseColumns", "x", "", with_dense_columns},
    {"FoldBatchNorm", "xxxbb|x", kBatchNormAttributes, fold_batch_norm, 2},
    {"Gelu", "x", "", [](Step& s) { return gelu(s[0]); }},
    {"GeluTanh", "x", "", [](Step& s) { return gelu(s[0], true); }},
    {"HardSwish", hardswish},
    {"LayerNorm", "xk|xx", "", layer_norm_of_last_axis},
    {"Linear", "xxx", "", [](Step& s) { return add_into(matmul(s[0], s[1]), s[2]); }},
    {"Relu6", relu6},
    {"Swish", swish},
};

const Activation kActivations[] = {
    {"Gelu", fn::Gelu()},   {"GeluTanh", fn::GeluTanh()}, {"HardSwish", fn::HardSwish()},
    {"Relu", fn::Relu()},   {"Relu6", fn::Clamp{0, 6}},   {"Sigmoid", fn::Sigmoid()},
    {"Swish", fn::Swish()}, {"Tanh", fn::Tanh()},
};

}  // namespace

Operators fused_operators() { return kFused; }

const Activation* activation_named(std::string_view op) {
  const auto* found = std::ranges::find(kActivations, op, &Activation::op);
  return found == std::end(kActivations) ? nullptr : found;
}

Tensor Activation::apply(Step& s, const Tensor& product) const {
  if (stop_gradient(product) && is_floating_point(product)) {
    backend_of(product).map(functor, view_of(product), view_of(product));
    return product;
  }
  Node node{std::string(op), {}, {}, {}, kFusedDomain};
  if (!operator_of(node)) node.domain.clear();
  s.inputs = {product};
  return operator_of(node)->run(s);
}

}  // namespace sampan::model
