#include "nn/attention.h"

#include <cmath>

#include "ops/op.h"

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

struct Attention {
  /// [batch, heads, steps, size]
  Tensor query, key, value;
  /// Added to the scores, if defined.
  Tensor bias;
  /// Undefined, or whether each query sees any key.
  Tensor is_active;

  Attention(std::string_view op, const Tensor& q, const Tensor& k, const Tensor& v)
      : query(without_half(q)),
        key(without_half(k)),
        value(without_half(v)),
        op_(op),
        dtype_(q.dtype()) {
    require(q.dtype() == k.dtype() && k.dtype() == v.dtype(), op, "dtypes must agree, got ",
            q.dtype(), ", ", k.dtype(), " and ", v.dtype());
    require(k.shape(2) == v.shape(2), op, "there must be as many keys as values, got ", k.shape(2),
            " and ", v.shape(2));
  }

  /// Sets the bias to a user's mask. What that hides altogether may hold anything, even NaN, so it
  /// is replaced with zeros.
  void mask_with(const Tensor& mask) {
    const Shape batch =
        common_shape(op_, {query.shape(0), query.shape(1)}, {key.shape(0), key.shape(1)});
    broadcast(op_, mask, {batch[0], batch[1], query.shape(2), key.shape(2)});
    const Tensor given = atleast_2d(astype(mask, query.dtype())), is_visible = given != -HUGE_VAL;
    const Tensor is_seen = matrix_transpose(any(is_visible, -2, true));
    is_active = any(is_visible, -1, true);
    bias = where(is_active, given, 0);
    query = where(is_active, query, 0);
    key = where(is_seen, key, 0);
    value = where(is_seen, value, 0);
  }

  Tensor weights(double scale, double dropout_p) const {
    return dropout(softmax(attention_scores(query, matrix_transpose(key), bias, scale)), dropout_p);
  }

  /// `rows`, which has one for each query, as a result: zero for a query that sees no key.
  Tensor result(const Tensor& rows) const {
    return astype(is_active.defined() ? where(is_active, rows, 0) : rows, dtype_);
  }

  /// [batch, steps, heads, size]
  Tensor output(const Tensor& weights) const {
    return swap_steps_and_heads(result(matmul(weights, value)));
  }

 private:
  std::string_view op_;
  DType dtype_;
};

}  // namespace

Tensor attention_scores(const Tensor& query, const Tensor& keys, const Tensor& bias, double scale) {
  const Tensor scores = matmul(scale == 1 ? query : query * scale, keys);
  return bias.defined() ? add_into(scores, bias) : scores;
}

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
  Attention attention(op, query, key, value);
  if (attn_mask.defined() && is_floating_point(attn_mask)) {
    attention.mask_with(attn_mask);
  } else if (attn_mask.defined()) {
    expect_within(attn_mask, 0, 1, [op](Scalar found) {
      fail(op, "a mask of integers must hold only 0 and 1, got ", found.integer());
    });
    // As in Paddle, a query from which every key is hidden weighs them all alike.
    const Tensor is_visible = atleast_1d(astype(attn_mask, DType::Bool));
    const Tensor sees_any = any(is_visible, -1, true);
    attention.mask_with(where(sees_any, bias_from(is_visible, query), -1e9));
  }
  const Tensor weights = attention.weights(default_scale(query), dropout_p);
  return {flatten(attention.output(weights), 2), attention.result(weights)};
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
  const auto by_head = [&](const Tensor& x, int64_t copies) {
    const Tensor batched = swap_steps_and_heads(rank == 3 ? unsqueeze(x, 0) : x);
    return copies == 1 ? batched : repeat_interleave(batched, copies, 1);
  };
  Attention attention(op, by_head(query, 1), by_head(key, group), by_head(value, group));
  if (is_causal) {
    const Tensor is_earlier = arange(key.shape(-3)) <= unsqueeze(arange(query.shape(-3)), 1);
    attention.bias = bias_from(is_earlier, query);
  }
  if (attn_mask.defined()) {
    const bool is_bool = attn_mask.dtype() == DType::Bool;
    require<TypeError>(is_bool || is_floating_point(attn_mask), op,
                       "attn_mask must be bool or of a float dtype, got ", attn_mask.dtype(),
                       "; cast a mask of 0 and 1 with astype(\"bool\")");
    const Tensor mask =
        is_bool ? bias_from(attn_mask, query) : astype(attn_mask, attention.query.dtype());
    attention.mask_with(is_causal ? mask + attention.bias : mask);
  }
  const Tensor out = attention.output(
      attention.weights(scale.value_or(default_scale(query)), training ? dropout_p : 0));
  return rank == 3 ? squeeze(out, 0) : out;
}

}  // namespace sampan
