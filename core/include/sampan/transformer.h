/// The transformer of Vaswani and others, and its parts. Sequences are [batch, steps, size]. A
/// float mask is added to the scores, and any other is 0 where a key is hidden.
#pragma once

#include "sampan/containers.h"
#include "sampan/op_layers.h"

namespace sampan::nn {

/// Attention of each query to the keys, in several heads.
class MultiHeadAttention : public Layer {
 public:
  /// `kdim` and `vdim` are the sizes of keys and values, if they are not `embed_dim`.
  MultiHeadAttention(int64_t embed_dim, int64_t num_heads, double dropout = 0,
                     std::optional<int64_t> kdim = {}, std::optional<int64_t> vdim = {});

  /// `query` stands in for a `key` or a `value` that is left out.
  Tensor operator()(const Tensor& query, const Tensor& key = {}, const Tensor& value = {},
                    const Tensor& attn_mask = {});
  Tensor forward(const Tensor& query) override { return (*this)(query); }

  Linear &q_proj, &k_proj, &v_proj, &out_proj;

 private:
  int64_t num_heads_;
  double dropout_;
};

struct TransformerOptions {
  double dropout = 0.1;
  std::function<Tensor(const Tensor&)> activation = [](const Tensor& x) { return relu(x); };
  /// By default these two are `dropout`.
  std::optional<double> attn_dropout, act_dropout;
  bool normalize_before = false;
  double layer_norm_eps = 1e-5;
};

/// Attentions and then a two-layer perceptron. Each such part has a shortcut and a norm.
class TransformerBlock : public Layer {
 public:
  /// What a stack makes more of this layer from.
  struct Config {
    int64_t d_model, nhead, dim_feedforward;
    TransformerOptions options;
  };
  const Config& config() const { return config_; }

 protected:
  TransformerBlock(Config config, std::initializer_list<const char*> attentions);

  /// An undefined `memory` makes it self-attention.
  Tensor attend(size_t part, const Tensor& x, const Tensor& memory, const Tensor& mask);
  Tensor feed_forward(const Tensor& x);

 private:
  Tensor residual(size_t part, const Tensor& x, const std::function<Tensor(const Tensor&)>& change);

  Config config_;
  std::vector<MultiHeadAttention*> attentions_;
  Layer *linear1_, *linear2_;
  std::vector<Layer*> norms_;
};

/// Self-attention, and then a perceptron on each step.
struct TransformerEncoderLayer : TransformerBlock {
  TransformerEncoderLayer(int64_t d_model, int64_t nhead, int64_t dim_feedforward,
                          TransformerOptions options = {})
      : TransformerBlock({d_model, nhead, dim_feedforward, std::move(options)}, {"self_attn"}) {}

  Tensor operator()(const Tensor& src, const Tensor& src_mask = {}) {
    return feed_forward(attend(0, src, {}, src_mask));
  }
  Tensor forward(const Tensor& src) override { return (*this)(src); }
};

/// Self-attention, attention to the encoder's `memory`, and then a perceptron on each step.
struct TransformerDecoderLayer : TransformerBlock {
  TransformerDecoderLayer(int64_t d_model, int64_t nhead, int64_t dim_feedforward,
                          TransformerOptions options = {})
      : TransformerBlock({d_model, nhead, dim_feedforward, std::move(options)},
                         {"self_attn", "cross_attn"}) {}

  Tensor operator()(const Tensor& tgt, const Tensor& memory, const Tensor& tgt_mask = {},
                    const Tensor& memory_mask = {}) {
    return feed_forward(attend(1, attend(0, tgt, {}, tgt_mask), memory, memory_mask));
  }
};

/// `first` and more like it, each with weights of its own, and then `norm`.
template <class Block>
class TransformerStack : public Layer {
 public:
  TransformerStack(Block first, int64_t num_layers, std::optional<LayerNorm> norm = {}) {
    if (num_layers < 1) throw ValueError("Transformer", "num_layers must be positive");
    const auto [d_model, nhead, dim_feedforward, options] = first.config();
    LayerList& layers = add_sublayer("layers", LayerList());
    blocks_.push_back(&layers.append(std::move(first)));
    while (std::ssize(blocks_) < num_layers)
      blocks_.push_back(&layers.append(Block(d_model, nhead, dim_feedforward, options)));
    if (norm) norm_ = &add_sublayer("norm", std::move(*norm));
  }

 protected:
  Tensor run(Tensor x, const auto&... others) {
    for (Block* block : blocks_) x = (*block)(x, others...);
    return norm_ != nullptr ? (*norm_)(x) : x;
  }

 private:
  std::vector<Block*> blocks_;
  Layer* norm_ = nullptr;
};

struct TransformerEncoder : TransformerStack<TransformerEncoderLayer> {
  using TransformerStack::TransformerStack;

  Tensor operator()(const Tensor& src, const Tensor& src_mask = {}) { return run(src, src_mask); }
  Tensor forward(const Tensor& src) override { return (*this)(src); }
};

struct TransformerDecoder : TransformerStack<TransformerDecoderLayer> {
  using TransformerStack::TransformerStack;

  Tensor operator()(const Tensor& tgt, const Tensor& memory, const Tensor& tgt_mask = {},
                    const Tensor& memory_mask = {}) {
    return run(tgt, memory, tgt_mask, memory_mask);
  }
};

/// An encoder of the source, and a decoder of the target that attends to it.
struct Transformer : Layer {
  explicit Transformer(int64_t d_model = 512, int64_t nhead = 8, int64_t num_encoder_layers = 6,
                       int64_t num_decoder_layers = 6, int64_t dim_feedforward = 2048,
                       const TransformerOptions& options = {});

  Tensor operator()(const Tensor& src, const Tensor& tgt, const Tensor& src_mask = {},
                    const Tensor& tgt_mask = {}, const Tensor& memory_mask = {}) {
    return decoder(tgt, encoder(src, src_mask), tgt_mask, memory_mask);
  }
  /// The mask that hides from each step the later ones.
  static Tensor generate_square_subsequent_mask(int64_t length) { return subsequent_mask(length); }

  TransformerEncoder& encoder;
  TransformerDecoder& decoder;
};

}  // namespace sampan::nn
