// Recurrent cells, and the layers that run them along sequences.
//
// `mode` is "RNN_TANH", "RNN_RELU", "GRU" or "LSTM". The states are h, and for an LSTM also c. A
// cell's weights are weight_ih, weight_hh, bias_ih and bias_hh, and for an LSTM perhaps weight_ho.
#include "nn/recurrent.h"

#include <span>

#include "nn/lstm.h"

namespace sampan {
namespace {

/// The next h and c, from the gates before their activations.
std::pair<Tensor, Tensor> lstm_step(const Tensor& gates, const Tensor& cell) {
  const Tensors gate = split(gates, 4, -1);
  const Tensor c = sigmoid(gate[1]) * cell + sigmoid(gate[0]) * tanh(gate[2]);
  return {sigmoid(gate[3]) * tanh(c), c};
}

/// What `fused_lstm` computes.
Tensors lstm_steps(const Tensors& inputs) {
  Tensors outputs;
  Tensor h = inputs[2], c = inputs[3];
  for (const Tensor& driven : unbind(inputs[0])) {
    std::tie(h, c) = lstm_step(driven + matmul(h, inputs[1]), c);
    outputs.push_back(h);
  }
  return {stack(outputs), h, c};
}

class Cell {
 public:
  Cell(std::string_view op, std::string_view mode, std::span<const Tensor> weights)
      : op_(op), mode_(mode), gates_(gate_count(op, mode)) {
    require(weights.size() == 4 || (weights.size() == 5 && is_lstm()), op,
            "a cell has 4 weights, or 5 if it is an LSTM that projects, got ", weights.size());
    require(weights[0].ndim() == 2 && weights[1].ndim() == 2, op,
            "weight_ih and weight_hh must have 2 axes, got ", weights[0].shape(), " and ",
            weights[1].shape());
    const int64_t hidden = weights[0].shape(0) / gates_, rows = hidden * gates_;
    const int64_t out = weights.size() == 5 ? weights[1].shape(1) : hidden;
    const Shape shapes[] = {
        {rows, weights[0].shape(1)}, {rows, out}, {rows}, {rows}, {hidden, out}};
    for (size_t i = 0; i < weights.size(); ++i)
      check("a weight", weights[i], shapes[i], weights[0]);
    from_input_ = matrix_transpose(weights[0]);
    from_state_ = matrix_transpose(weights[1]);
    // Only in a GRU does a gate come between the two biases.
    input_bias_ = gates_ == 3 ? weights[2] : weights[2] + weights[3];
    if (gates_ == 3) state_bias_ = weights[3];
    if (weights.size() == 5) projection_ = weights[4];
    state_sizes_ = is_lstm() ? Ints{out, hidden} : Ints{out};
  }

  /// The `given` states, whose shapes must start with `leading`, or zeros if there are none.
  Tensors start(const Tensors& given, Shape leading) const {
    require(given.empty() || given.size() == state_sizes_.size(), op_, mode_, " has ",
            state_sizes_.size(), " states, got ", given.size());
    Tensors states;
    leading.push_back(0);
    for (size_t i = 0; i < state_sizes_.size(); ++i) {
      leading.back() = state_sizes_[i];
      states.push_back(given.empty() ? zeros(leading, from_input_.dtype()) : given[i]);
      check("a state", states[i], leading, from_input_);
    }
    return states;
  }

  /// The inputs' share of the gates. It needs no state, so one product serves all the steps.
  Tensor drive(const Tensor& inputs) const {
    require(inputs.shape(-1) == from_input_.shape(0), op_,
            "the input's last axis must have input_size ", from_input_.shape(0), ", got ",
            inputs.shape(-1));
    check("the input", inputs, inputs.shape(), from_input_);
    return linear(inputs, from_input_, input_bias_);
  }

  /// The next states, of which the first is also the output.
  Tensors step(const Tensor& driven, const Tensors& states) const {
    const Tensor fed_back = linear(states[0], from_state_, state_bias_);
    if (gates_ == 1)
      return {mode_ == "RNN_TANH" ? tanh(driven + fed_back) : relu(driven + fed_back)};
    if (is_lstm()) {
      const auto [h, c] = lstm_step(driven + fed_back, states[1]);
      return {projection_.defined() ? matmul(h, projection_) : h, c};
    }
    const Tensors x = split(driven, 3, -1), h = split(fed_back, 3, -1);
    const Tensor candidate = tanh(x[2] + sigmoid(x[0] + h[0]) * h[2]);
    return {(states[0] - candidate) * sigmoid(x[1] + h[1]) + candidate};
  }

  /// The outputs of all the steps from one kernel, which also advances `states`. They are undefined
  /// if there is no such kernel for this cell.
  Tensor run_fused(const Tensor& driven, bool backwards, Tensors& states) const {
    const bool is_wide = driven.dtype() == DType::Float32 || driven.dtype() == DType::Float64;
    if (!is_lstm() || projection_.defined() || !is_wide || driven.size() == 0) return {};
    const auto in_order = [&](const Tensor& x) { return backwards ? flip(x, 0) : x; };
    const Tensors all =
        fused_lstm({in_order(driven), from_state_, states[0], states[1]}, lstm_steps);
    if (all.empty()) return {};
    states = {all[1], all[2]};
    return in_order(all[0]);
  }

 private:
  bool is_lstm() const { return gates_ == 4; }

  void check(const char* what, const Tensor& x, const Shape& shape, const Tensor& like) const {
    require(x.shape() == shape, op_, what, " must have the shape ", shape, ", got ", x.shape());
    require(x.dtype() == like.dtype(), op_, what, " must be ", like.dtype(),
            " like the weights, got ", x.dtype());
  }

  std::string_view op_, mode_;
  int64_t gates_;
  Ints state_sizes_;
  Tensor from_input_, from_state_, input_bias_, state_bias_, projection_;
};

/// Takes `states` through the steps of `inputs`, and gives the outputs. A sequence rests, and gives
/// zeros, at the steps where it is not `live`. With no such masks, all are.
Tensor unroll(const Cell& cell, const Tensor& inputs, const Tensors& live, bool backwards,
              Tensors& states) {
  // The padding may hold anything, even NaN, which would reach the gradients of the weights.
  const Tensor drives = cell.drive(live.empty() ? inputs : where(stack(live), inputs, 0));
  if (live.empty()) {
    if (Tensor fused = cell.run_fused(drives, backwards, states); fused.defined()) return fused;
  }
  const Tensors driven = unbind(drives);
  Tensors outputs(driven.size());
  for (size_t n = 0; n < driven.size(); ++n) {
    const size_t t = backwards ? driven.size() - 1 - n : n;
    const Tensors next = cell.step(driven[t], states);
    outputs[t] = live.empty() ? next[0] : where(live[t], next[0], 0);
    for (size_t i = 0; i < states.size(); ++i)
      states[i] = live.empty() ? next[i] : where(live[t], next[i], states[i]);
  }
  return stack(outputs);
}

/// For each step, a column that tells which sequences reach it.
Tensors live_steps(const Tensor& lengths, int64_t steps, int64_t batch) {
  if (!lengths.defined()) return {};
  require(lengths.size() == batch, "rnn", "sequence_length must hold ", batch,
          " lengths, got the shape ", lengths.shape());
  require(is_integer(lengths) && item(all(lengths >= 0)).integer(), "rnn",
          "sequence_length must hold integers from 0 up");
  return unbind(unsqueeze(sequence_mask(flatten(lengths), steps, DType::Bool), -1), 1);
}

}  // namespace

/// The states of a recurrent cell after one more input. Without `states` it starts from zeros.
/// @op internal widens
Tensors rnn_cell(const Tensor& inputs, const Tensors& states, const Tensors& weights,
                 const std::string& mode) {
  const Cell cell("rnn_cell", mode, weights);
  require(inputs.ndim() > 0, "rnn_cell", "the input must be [batch, input_size], got no axes");
  const Shape batch(inputs.shape().begin(), inputs.shape().end() - 1);
  Tensors each = states;
  for (Tensor& state : each) {  // One state may serve the whole batch.
    if (batch.size() == 1 && state.ndim() > 0 && state.size() == state.shape(-1))
      state = broadcast("rnn_cell", state, {batch[0], state.size()});
  }
  return cell.step(cell.drive(inputs), cell.start(each, batch));
}

/// The outputs of stacked recurrent layers, and then their last states. `weights` and the first
/// axis of each state go by layer, and within it by direction.
/// @op internal widens
Tensors rnn(const Tensor& inputs, const Tensors& initial_states, const Tensors& weights,
            const std::string& mode, int64_t num_layers /* = 1 */, bool bidirectional /* = false */,
            bool time_major /* = false */, const Tensor& sequence_length /* = {} */,
            double dropout_p /* = 0.0 */) {
  require(inputs.ndim() == 3 && inputs.shape(time_major ? 0 : 1) > 0, "rnn", "the input must be ",
          time_major ? "[steps, batch" : "[batch, steps",
          ", input_size] with at least one step, got ", inputs.shape());
  const int64_t directions = bidirectional ? 2 : 1, count = std::ssize(weights);
  require(0 < num_layers && num_layers <= count && count % (num_layers * directions) == 0, "rnn",
          count, " weights cannot be shared among ", num_layers, " layers");
  const int64_t cells = num_layers * directions, each = count / cells;
  const auto cell = [&](int64_t n) {
    return Cell("rnn", mode, std::span(weights).subspan(n * each, each));
  };
  Tensor x = time_major ? inputs : transpose(inputs, {1, 0, 2});
  const Tensors live = live_steps(sequence_length, x.shape(0), x.shape(1));

  // For each kind of state, that of each cell.
  std::vector<Tensors> kinds;
  for (const Tensor& all : cell(0).start(initial_states, {cells, x.shape(1)}))
    kinds.push_back(unbind(all));
  for (int64_t layer = 0; layer < num_layers; ++layer) {
    if (layer > 0) x = dropout(x, dropout_p);
    Tensors halves;
    for (int64_t n = layer * directions; n < (layer + 1) * directions; ++n) {
      Tensors states;
      for (const Tensors& kind : kinds) states.push_back(kind[n]);
      halves.push_back(unroll(cell(n), x, live, n % directions == 1, states));
      for (size_t i = 0; i < kinds.size(); ++i) kinds[i][n] = states[i];
    }
    x = bidirectional ? concat(halves, -1) : halves[0];
  }
  Tensors results{time_major ? x : transpose(x, {1, 0, 2})};
  for (const Tensors& kind : kinds) results.push_back(stack(kind));
  return results;
}

/// The second names that Paddle's checkpoints have for the weights of `rnn`. It deals them out in
/// order, which after a projection gives them to other weights than they name.
/// @op state internal
Value rnn_weight_names(const std::string& layer, int64_t num_layers, const std::string& direction) {
  require(direction == "forward" || direction == "bidirect" || direction == "bidirectional", layer,
          "direction must be forward or bidirect, got ", direction);
  require(0 < num_layers && num_layers <= 1024, layer, "num_layers must be from 1 to 1024, got ",
          num_layers);
  Values names;
  for (int64_t depth = 0; depth < num_layers; ++depth) {
    for (int way = 0; way < (direction == "forward" ? 1 : 2); ++way) {
      for (const char* kind : {"weight_ih", "weight_hh", "bias_ih", "bias_hh"})
        names.emplace_back(sentence({kind, "_l", depth, way == 0 ? "" : "_reverse"}));
    }
  }
  return names;
}

}  // namespace sampan
