#include <cmath>

#include "ops/op.h"

namespace sampan {
namespace {

Tensor swap_steps_and_heads(const Tensor& x) { return transpose(x, {0, 2, 1, 3}); }

double usual_scale(const Tensor& query) {
  return 1 / std::sqrt(std::max<int64_t>(query.shape(-1), 1));
}

/// Attention among [batch, heads, steps, size] tensors, with `bias` added to the scores. Gives the
/// result as [batch, steps, heads, size], and the weights.
std::tuple<Tensor, Tensor> attend(std::string_view op, const Tensor& query, const Tensor& key,
                                  const Tensor& value, const Tensor& bias, double scale,
                                  double dropout_p) {
  require(query.dtype() == key.dtype() && key.dtype() == value.dtype(), op,
          "dtypes must agree, got ", query.dtype(), ", ", key.dtype(), " and ", value.dtype());
  require(key.shape(2) == value.shape(2), op, "there must be as many keys as values, got ",
          key.shape(2), " and ", value.shape(2));
  Tensor scores = matmul(query * scale, key, false, true);
  if (bias.defined()) scores = scores + broadcast(op, astype(bias, scores.dtype()), scores.shape());
  const Tensor weights = dropout(softmax(scores), dropout_p);
  return {swap_steps_and_heads(matmul(weights, value)), weights};
}

}  // namespace

/// Attention among [batch, heads, steps, size] tensors: the heads' results side by side, and their
/// weights. A float mask is added to the scores; any other is 0 where a key is hidden.
/// @op internal
std::tuple<Tensor, Tensor> multi_head_attention(const Tensor& query, const Tensor& key,
                                                const Tensor& value,
                                                const Tensor& attn_mask /* = {} */,
                                                double dropout_p /* = 0.0 */) {
  constexpr auto op = "multi_head_attention";
  require(query.ndim() == 4 && key.ndim() == 4 && value.ndim() == 4, op,
          "query, key and value must have 4 axes, got ", query.shape(), ", ", key.shape(), " and ",
          value.shape());
  Tensor bias = attn_mask;
  // The penalty is finite, so that a query from which every key is hidden gives no NaN.
  if (bias.defined() && !is_floating_point(bias)) bias = (astype(bias, query.dtype()) - 1) * 1e9;
  const auto [heads, weights] = attend(op, query, key, value, bias, usual_scale(query), dropout_p);
  return {flatten(heads, 2), weights};
}

/// softmax(query · key × scale + mask) · value, among [batch, steps, heads, size] tensors. A bool
/// mask is false where a key is hidden, and `is_causal` hides later ones. With `enable_gqa`, groups
/// of query heads share a key head.
/// @op in=nn.functional
Tensor scaled_dot_product_attention(const Tensor& query, const Tensor& key, const Tensor& value,
                                    const Tensor& attn_mask /* = {} */,
                                    double dropout_p /* = 0.0 */, bool is_causal /* = false */,
                                    bool training /* = true */,
                                    const std::optional<std::string>& backend /* = {} */,
                                    std::optional<double> scale /* = {} */,
                                    bool enable_gqa /* = true */) {
  constexpr auto op = "scaled_dot_product_attention";
  const int64_t rank = query.ndim();
  require((rank == 3 || rank == 4) && key.ndim() == rank && value.ndim() == rank, op,
          "query, key and value must be [batch, steps, heads, size], or all lack the batch, got ",
          query.shape(), ", ", key.shape(), " and ", value.shape());
  require(!backend, op, "there is no backend to choose, got ", backend.value_or(""));
  const int64_t heads = query.shape(-2), shared = key.shape(-2);
  const int64_t group = enable_gqa && shared > 0 ? heads / shared : 1;
  require<AssertionError>(shared * group == heads && value.shape(-2) == shared, op, heads,
                          " query heads do not fit ", shared, " key and ", value.shape(-2),
                          " value heads");
  const auto by_head = [&](const Tensor& x, int64_t copies) {
    const Tensor batched = swap_steps_and_heads(rank == 3 ? unsqueeze(x, 0) : x);
    return copies == 1 ? batched : repeat_interleave(batched, copies, 1);
  };
  const Tensor none = zeros({}, query.dtype());
  Tensor bias = attn_mask;
  if (bias.defined() && bias.dtype() == DType::Bool) bias = where(bias, none, -HUGE_VAL);
  if (is_causal) {
    const Tensor is_later = arange(key.shape(-3)) > unsqueeze(arange(query.shape(-3)), 1);
    bias = where(is_later, -HUGE_VAL, bias.defined() ? bias : none);
  }
  const auto [out, weights] =
      attend(op, by_head(query, 1), by_head(key, group), by_head(value, group), bias,
             scale.value_or(usual_scale(query)), training ? dropout_p : 0);
  return rank == 3 ? squeeze(out, 0) : out;
}

}  // namespace sampan
