/// The common layers. Each starts from the weights that Paddle gives it after the same seed.
#pragma once

#include "sampan/layer.h"
#include "sampan/ops.h"

namespace sampan::nn {

/// Layers that run one after another.
class Sequential : public Layer {
 public:
  /// Give the layers in braces: only then does C++ make them, and so draw their weights, in order.
  template <std::derived_from<Layer>... Layers>
  explicit Sequential(Layers... layers) {
    (add_sublayer(std::to_string(sublayers().size()), std::move(layers)), ...);
  }

  Tensor forward(const Tensor& x) override {
    Tensor y = x;
    for (const auto& [name, layer] : sublayers()) y = layer->forward(y);
    return y;
  }
};

/// A layer with no state, made of a function or a lambda.
template <class F>
class Function : public Layer {
 public:
  explicit Function(F function) : function_(std::move(function)) {}
  Tensor forward(const Tensor& x) override { return function_(x); }

 private:
  F function_;
};

/// As in Paddle, the weight's shape is [in_features, out_features].
struct Linear : Layer {
  Linear(int64_t in_features, int64_t out_features, bool has_bias = true)
      : weight(add_parameter("weight", initial_linear_weight(in_features, out_features))),
        bias(has_bias ? add_parameter("bias", zeros({out_features})) : Tensor()) {}
  Tensor forward(const Tensor& x) override { return linear(x, weight, bias); }

  Tensor weight, bias;
};

/// A table with a row for each id.
struct Embedding : Layer {
  Embedding(int64_t num_embeddings, int64_t embedding_dim)
      : weight(add_parameter("weight",
                             xavier_weights(zeros({num_embeddings, embedding_dim}), true))) {}
  Tensor forward(const Tensor& x) override { return embedding(x, weight); }

  Tensor weight;
};

struct ConvOptions {
  Axes stride = 1;
  Value padding = 0;
  Axes dilation = 1;
  int64_t groups = 1;
  bool bias = true;
};

struct Conv2D : Layer {
  Conv2D(int64_t in_channels, int64_t out_channels, const Axes& kernel_size, ConvOptions given = {})
      : options(std::move(given)),
        weight(add_parameter("weight", initial_conv_weight(2, in_channels, out_channels,
                                                           kernel_size, options.groups))),
        bias(options.bias ? add_parameter("bias", zeros({out_channels})) : Tensor()) {}
  Tensor forward(const Tensor& x) override {
    return conv2d(x, weight, bias, options.stride, options.padding, options.dilation,
                  options.groups);
  }

  ConvOptions options;
  Tensor weight, bias;
};

/// Standardises each channel, which is axis 1, over the batch.
struct BatchNorm : Layer {
  explicit BatchNorm(int64_t num_features, double momentum = 0.9, double epsilon = 1e-5)
      : weight(add_parameter("weight", ones({num_features}))),
        bias(add_parameter("bias", zeros({num_features}))),
        mean(add_buffer("_mean", zeros({num_features}))),
        variance(add_buffer("_variance", ones({num_features}))),
        momentum(momentum),
        epsilon(epsilon) {}
  Tensor forward(const Tensor& x) override {
    return batch_norm(x, mean, variance, weight, bias, training(), momentum, epsilon);
  }

  Tensor weight, bias, mean, variance;
  double momentum, epsilon;
};

/// Standardises each sample over its last axes.
struct LayerNorm : Layer {
  explicit LayerNorm(const Axes& normalized_shape, double epsilon = 1e-5)
      : shape(normalized_shape),
        weight(add_parameter("weight", flatten(ones(shape)))),
        bias(add_parameter("bias", zeros_like(weight))),
        epsilon(epsilon) {}
  Tensor forward(const Tensor& x) override { return layer_norm(x, shape, weight, bias, epsilon); }

  Shape shape;
  Tensor weight, bias;
  double epsilon;
};

struct Dropout : Layer {
  explicit Dropout(double p = 0.5) : p(p) {}
  Tensor forward(const Tensor& x) override { return dropout(x, p, {}, training()); }

  double p;
};

struct ReLU : Layer {
  Tensor forward(const Tensor& x) override { return relu(x); }
};

/// Merges all axes but that of the batch.
struct Flatten : Layer {
  Tensor forward(const Tensor& x) override { return flatten(x, 1); }
};

/// By default the stride is the size of the window.
inline auto MaxPool2D(const Axes& size, const Axes& stride = {}, const Value& padding = 0) {
  return Function([=](const Tensor& x) { return max_pool2d(x, size, stride, padding).tensor(); });
}

inline auto AvgPool2D(const Axes& size, const Axes& stride = {}, const Value& padding = 0) {
  return Function([=](const Tensor& x) { return avg_pool2d(x, size, stride, padding); });
}

}  // namespace sampan::nn
