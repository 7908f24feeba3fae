/// Recurrent cells and layers. Their states are h, and for an LSTM also c.
#pragma once

#include "sampan/containers.h"

namespace sampan::nn {

/// What a recurrent layer gives.
struct Recurrence {
  Tensor outputs;
  Tensors states;
};

/// Takes one step at a time.
class RNNCell : public Layer {
 public:
  /// `mode` is "RNN_TANH", "RNN_RELU", "GRU" or "LSTM".
  RNNCell(std::string mode, int64_t input_size, int64_t hidden_size, int64_t proj_size = 0);

  /// With no `states`, it starts from zeros.
  Recurrence operator()(const Tensor& inputs, const Tensors& states = {}) const;
  /// The output alone.
  Tensor forward(const Tensor& inputs) override { return (*this)(inputs).outputs; }

  /// weight_ih, weight_hh, bias_ih, bias_hh, and with a projection weight_ho.
  Tensors weights;

 private:
  std::string mode_;
};

struct SimpleRNNCell : RNNCell {
  SimpleRNNCell(int64_t input_size, int64_t hidden_size, const std::string& activation = "tanh");
};

struct GRUCell : RNNCell {
  GRUCell(int64_t input_size, int64_t hidden_size) : RNNCell("GRU", input_size, hidden_size) {}
};

struct LSTMCell : RNNCell {
  LSTMCell(int64_t input_size, int64_t hidden_size, int64_t proj_size = 0)
      : RNNCell("LSTM", input_size, hidden_size, proj_size) {}
};

struct RNNOptions {
  int64_t num_layers = 1;
  /// Or "bidirect".
  std::string direction = "forward";
  /// Whether inputs and outputs are [steps, batch, size], and not [batch, steps, size].
  bool time_major = false;
  /// Applies between layers.
  double dropout = 0;
};

/// Layers of cells that run along each sequence of a batch.
class RNNBase : public LayerList {
 public:
  RNNBase(std::string mode, int64_t input_size, int64_t hidden_size, RNNOptions options,
          int64_t proj_size = 0);

  Recurrence operator()(const Tensor& inputs, const Tensors& initial_states = {},
                        const Tensor& sequence_length = {}) const;
  /// The outputs alone.
  Tensor forward(const Tensor& inputs) override { return (*this)(inputs).outputs; }

 private:
  std::string mode_;
  RNNOptions options_;
  Tensors weights_;
};

struct SimpleRNN : RNNBase {
  SimpleRNN(int64_t input_size, int64_t hidden_size, RNNOptions options = {},
            const std::string& activation = "tanh");
};

struct GRU : RNNBase {
  GRU(int64_t input_size, int64_t hidden_size, RNNOptions options = {})
      : RNNBase("GRU", input_size, hidden_size, std::move(options)) {}
};

struct LSTM : RNNBase {
  LSTM(int64_t input_size, int64_t hidden_size, RNNOptions options = {}, int64_t proj_size = 0)
      : RNNBase("LSTM", input_size, hidden_size, std::move(options), proj_size) {}
};

}  // namespace sampan::nn
