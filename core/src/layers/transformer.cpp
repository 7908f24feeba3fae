#include "sampan/transformer.h"

#include "check.h"
#include "sampan/operators.h"

namespace sampan::nn {

MultiHeadAttention::MultiHeadAttention(int64_t embed_dim, int64_t num_heads, double dropout,
                                       std::optional<int64_t> kdim, std::optional<int64_t> vdim)
    : q_proj(add_sublayer("q_proj", Linear(embed_dim, embed_dim))),
      k_proj(add_sublayer("k_proj", Linear(kdim.value_or(embed_dim), embed_dim))),
      v_proj(add_sublayer("v_proj", Linear(vdim.value_or(embed_dim), embed_dim))),
      out_proj(add_sublayer("out_proj", Linear(embed_dim, embed_dim))),
      num_heads_(num_heads),
      dropout_(dropout) {
  check_heads(embed_dim, num_heads);
}

Tensor MultiHeadAttention::operator()(const Tensor& query, const Tensor& key, const Tensor& value,
                                      const Tensor& attn_mask) {
  const auto heads = [&](Linear& projection, const Tensor& x) {
    return split_heads(projection(x.defined() ? x : query), num_heads_);
  };
  return out_proj(std::get<0>(multi_head_attention(heads(q_proj, query), heads(k_proj, key),
                                                   heads(v_proj, value), attn_mask,
                                                   training() ? dropout_ : 0, false)));
}

TransformerBlock::TransformerBlock(Config config, std::initializer_list<const char*> attentions)
    : config_(std::move(config)) {
  const auto& [d_model, nhead, dim_feedforward, options] = config_;
  const double attn_dropout = options.attn_dropout.value_or(options.dropout);
  for (const char* name : attentions)
    attentions_.push_back(&add_sublayer(name, MultiHeadAttention(d_model, nhead, attn_dropout)));
  linear1_ = &add_sublayer("linear1", Linear(d_model, dim_feedforward));
  linear2_ = &add_sublayer("linear2", Linear(dim_feedforward, d_model));
  for (size_t part = 1; part <= attentions.size() + 1; ++part)
    norms_.push_back(
        &add_sublayer(sentence({"norm", part}), LayerNorm(d_model, options.layer_norm_eps)));
}

Tensor TransformerBlock::residual(size_t part, const Tensor& x,
                                  const std::function<Tensor(const Tensor&)>& change) {
  Layer& norm = *norms_[part];
  const bool before = config_.options.normalize_before;
  const Tensor y =
      x + dropout(change(before ? norm(x) : x), config_.options.dropout, {}, training());
  return before ? y : norm(y);
}

Tensor TransformerBlock::attend(size_t part, const Tensor& x, const Tensor& memory,
                                const Tensor& mask) {
  return residual(part, x, [&](const Tensor& query) {
    return (*attentions_[part])(query, memory, memory, mask);
  });
}

Tensor TransformerBlock::feed_forward(const Tensor& x) {
  const TransformerOptions& options = config_.options;
  return residual(attentions_.size(), x, [&](const Tensor& input) {
    const Tensor hidden = options.activation((*linear1_)(input));
    return (*linear2_)(
        dropout(hidden, options.act_dropout.value_or(options.dropout), {}, training()));
  });
}

Transformer::Transformer(int64_t d_model, int64_t nhead, int64_t num_encoder_layers,
                         int64_t num_decoder_layers, int64_t dim_feedforward,
                         const TransformerOptions& options)
    : encoder(add_sublayer(
          "encoder",
          TransformerEncoder({d_model, nhead, dim_feedforward, options}, num_encoder_layers,
                             LayerNorm(d_model, options.layer_norm_eps)))),
      decoder(add_sublayer(
          "decoder",
          TransformerDecoder({d_model, nhead, dim_feedforward, options}, num_decoder_layers,
                             LayerNorm(d_model, options.layer_norm_eps)))) {}

}  // namespace sampan::nn
