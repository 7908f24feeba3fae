#include "sampan/recurrent.h"

#include "check.h"
#include "sampan/ops.h"

namespace sampan::nn {
namespace {

constexpr const char* kWeightNames[] = {"weight_ih", "weight_hh", "bias_ih", "bias_hh",
                                        "weight_ho"};

std::string simple_mode(const std::string& activation) {
  require(activation == "tanh" || activation == "relu", "SimpleRNN",
          "activation must be tanh or relu, got ", activation);
  return activation == "tanh" ? "RNN_TANH" : "RNN_RELU";
}

}  // namespace

RNNCell::RNNCell(std::string mode, int64_t input_size, int64_t hidden_size, int64_t proj_size)
    : weights(cell_weights(mode, input_size, hidden_size, proj_size)), mode_(std::move(mode)) {
  for (size_t i = 0; i < weights.size(); ++i) add_parameter(kWeightNames[i], weights[i]);
}

Recurrence RNNCell::operator()(const Tensor& inputs, const Tensors& states) const {
  const Tensors next = rnn_cell(inputs, states, weights, mode_);
  return {next[0], next};
}

SimpleRNNCell::SimpleRNNCell(int64_t input_size, int64_t hidden_size, const std::string& activation)
    : RNNCell(simple_mode(activation), input_size, hidden_size) {}

RNNBase::RNNBase(std::string mode, int64_t input_size, int64_t hidden_size, RNNOptions options,
                 int64_t proj_size)
    : mode_(std::move(mode)), options_(std::move(options)) {
  const Value aliases = rnn_weight_names(mode_, options_.num_layers, options_.direction);
  const bool has_two_ways = options_.direction != "forward";
  for (int64_t depth = 0; depth < options_.num_layers; ++depth) {
    LayerDict& cells = append(LayerDict());
    for (int way = 0; way < 1 + has_two_ways; ++way) {
      const char* name = !has_two_ways ? "cell" : way == 0 ? "cell_fw" : "cell_bw";
      const Tensors& own =
          cells.insert(name, RNNCell(mode_, input_size, hidden_size, proj_size)).weights;
      weights_.insert(weights_.end(), own.begin(), own.end());
    }
    input_size = (proj_size > 0 ? proj_size : hidden_size) * (1 + has_two_ways);
  }
  for (size_t i = 0; const Value& alias : *aliases.as<Values>())
    add_buffer(*alias.as<std::string>(), weights_[i++]);
}

Recurrence RNNBase::operator()(const Tensor& inputs, const Tensors& initial_states,
                               const Tensor& sequence_length) const {
  const Tensors all = rnn(inputs, initial_states, weights_, mode_, options_.num_layers,
                          options_.direction != "forward", options_.time_major, sequence_length,
                          training() ? options_.dropout : 0);
  return {all[0], {all.begin() + 1, all.end()}};
}

SimpleRNN::SimpleRNN(int64_t input_size, int64_t hidden_size, RNNOptions options,
                     const std::string& activation)
    : RNNBase(simple_mode(activation), input_size, hidden_size, std::move(options)) {}

}  // namespace sampan::nn
