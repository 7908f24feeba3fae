#include "nn/attention.h"

#include <cmath>

#include "ops/precision.h"

namespace sampan {
namespace {

Tensor swap_steps_and_heads(const Tensor& x) { return transpose(x, {0, 2, 1, 3}); }

double default_scale(const Tensor& query) {
  return 1 / std::sqrt(std::max<int64_t>(query.shape(-1), 1));
}

/// What to add to the scores of `query`: 0 where `is_visible`, and -inf elsewhere.
Tensor bias_from(const Tensor& is_visible, const Tensor& query) {
  return where(is_visible, zeros({}, without_half(query.dtype())), -HUGE_VAL);
}

/// The call for tensors of [batch, heads, steps, size].
AttentionCall attention_call(std::string_view op, const Tensor& q, const Tensor& k, const Tensor& v,
                             const Tensor& bias) {
  require(q.dtype() == k.dtype() && k.dtype() == v.dtype(), op, "dtypes must agree, got ",
          q.dtype(), ", ", k.dtype(), " and ", v.dtype());
  require(k.shape(2) == v.shape(2), op, "there must be as many keys as values, got ", k.shape(2),
          " and ", v.shape(2));
  const auto factor = [](const Tensor& x) { return takes_halves(x) ? x : without_half(x); };
  AttentionCall call{factor(q), factor(k), factor(v), {}, default_scale(q)};
  if (!bias.defined()) return call;
  const int64_t items = common_shape(op, {q.shape(0)}, {k.shape(0)})[0];
  broadcast(op, bias, {items, std::max(q.shape(1), k.shape(1)), q.shape(2), k.shape(2)});
  call.bias = astype(bias, without_half(q.dtype()));
  return call;
}

}  // namespace

/// Throws unless `MultiHeadAttention` can share out these features.
/// @op state internal
void check_heads(int64_t embed_dim, int64_t num_heads) {
  require<AssertionError>(
      embed_dim > 0 && num_heads > 0 && embed_dim % num_heads == 0, "MultiHeadAttention",
      "embed_dim must be a positive multiple of num_heads, got ", embed_dim, " and ", num_heads);
}

/// A view of [batch, steps, size] as [batch, heads, steps, size / heads].
/// @op internal flow=move
Tensor split_heads(const Tensor& x, int64_t heads) {
  require(x.ndim() == 3, "MultiHeadAttention", "each input must be [batch, steps, size], got ",
          x.shape());
  check_heads(x.shape(2), heads);
  return swap_steps_and_heads(unflatten(x, 2, {heads, x.shape(2) / heads}));
}

/// The mask that hides from each step the later ones.
/// @op internal
Tensor subsequent_mask(int64_t length) {
  return triu(full({length, length}, -HUGE_VAL, default_dtype()), 1);
}

/// Attention among [batch, heads, steps, size] tensors: the heads' results side by side, and their
/// weights if it `needs_weights`. A float mask is added to the scores; any other is 0 where a key
/// is hidden.
/// @op internal
std::tuple<Tensor, OptionalTensor> multi_head_attention(const Tensor& query, const Tensor& key,
                                                        const Tensor& value,
                                                        const Tensor& attn_mask /* = {} */,
                                                        double dropout_p /* = 0.0 */,
                                                        bool needs_weights /* = true */) {
  constexpr auto op = "multi_head_attention";
  require(query.ndim() == 4 && key.ndim() == 4 && value.ndim() == 4, op,
          "query, key and value must have 4 axes, got ", query.shape(), ", ", key.shape(), " and ",
          value.shape());
  require(0 <= dropout_p && dropout_p <= 1, op, "dropout must be from 0 to 1, got ", dropout_p);
  Tensor bias = attn_mask;
  if (attn_mask.defined() && !is_floating_point(attn_mask)) {
    expect_within(attn_mask, 0, 1, [op](Scalar found) {
      fail(op, "a mask of integers must hold only 0 and 1, got ", found.integer());
    });
    // As in Paddle, a query from which every key is hidden weighs them all alike.
    const Tensor is_visible = atleast_1d(astype(attn_mask, DType::Bool));
    const Tensor sees_any = any(is_visible, -1, true);
    bias = where(sees_any, bias_from(is_visible, query), -1e9);
  }
  AttentionCall call = attention_call(op, query, key, value, bias);
  call.dropout_p = dropout_p;
  const auto [out, weights] =
      needs_weights ? attend_at_once(call) : std::pair(attend(call), Tensor());
  return {flatten(swap_steps_and_heads(astype(out, query.dtype())), 2),
          needs_weights ? astype(weights, query.dtype()) : weights};
}

/// softmax(query · key × scale + mask) · value, among [batch, steps, heads, size] tensors. A bool
/// mask is false where a key is hidden, and `is_causal` hides later ones. A query that sees no key
/// gives zeros. With `enable_gqa`, groups of query heads share a key head.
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
  require(0 <= dropout_p && dropout_p <= 1, op, "dropout_p must be from 0 to 1, got ", dropout_p);
  const bool is_bool = attn_mask.defined() && attn_mask.dtype() == DType::Bool;
  if (attn_mask.defined() && !is_bool) {
    require<TypeError>(is_floating_point(attn_mask), op,
                       "attn_mask must be bool or of a float dtype, got ", attn_mask.dtype(),
                       "; cast a mask of 0 and 1 with astype(\"bool\")");
  }
  const auto by_head = [&](const Tensor& x) {
    return swap_steps_and_heads(rank == 3 ? unsqueeze(x, 0) : x);
  };
  AttentionCall call = attention_call(op, by_head(query), by_head(key), by_head(value),
                                      is_bool ? bias_from(attn_mask, query) : attn_mask);
  call.scale = scale.value_or(call.scale);
  call.is_causal = is_causal;
  call.dropout_p = training ? dropout_p : 0;
  const Tensor out = swap_steps_and_heads(astype(attend(call), query.dtype()));
  return rank == 3 ? squeeze(out, 0) : out;
}

}  // namespace sampan
