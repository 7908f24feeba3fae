#include "model/operator.h"

namespace sampan::model {
namespace {

/// `order` gives ONNX's place for each of the gates, as the op `rnn` orders them.
Tensor unrolled(Step& s, const std::string& mode, const Ints& order) {
  const std::string& direction = s.text("direction");
  const bool is_time_major = !s.flag("layout"), is_forward = direction == "forward";
  const int64_t given = direction == "bidirectional" ? 2 : 1, gates = std::ssize(order);
  s.expect(s[1].ndim() == 3 && s[2].ndim() == 3 && s[1].shape(0) == given,
           "weights for each direction");
  const int64_t hidden = s[2].shape(2);
  s.expect(s.integer("hidden_size", hidden) == hidden, "weights of hidden_size");

  // To run in reverse alone, both directions run with the same weights, and the second counts.
  const int64_t directions = is_forward ? 1 : 2;
  const Tensor biases = s.has(3) ? s[3] : zeros({given, 2 * gates * hidden}, s[0].dtype());
  const Tensors bias = split(biases, 2, 1);
  Tensors weights, states;
  for (int64_t way = 0; way < directions; ++way) {
    for (const Tensor& all : {s[1], s[2], bias[0], bias[1]}) {
      const Tensor by_gate = unflatten(index(all, {way % given}), 0, {gates, hidden});
      weights.push_back(flatten(index_select(by_gate, Tensor::from(order)), 0, 1));
    }
  }
  const Shape state_shape{directions, s[0].shape(is_time_major ? 1 : 0), hidden};
  for (size_t i = 5; i < (mode == "LSTM" ? 7 : 6); ++i) {
    const Tensor state = !s.has(i)       ? zeros({}, s[0].dtype())
                         : is_time_major ? s[i]
                                         : swapaxes(s[i], 0, 1);
    states.push_back(broadcast(s.node.op, state, state_shape));
  }
  s.more = rnn(s[0], states, weights, mode, 1, !is_forward, is_time_major, s[4]);

  const Tensor y = narrow(unflatten(s.take_first(), 2, {directions, hidden}), 2, -given, given);
  for (Tensor& state : s.more) {
    state = narrow(state, 0, -given, given);
    if (!is_time_major) state = swapaxes(state, 0, 1);
  }
  return is_time_major ? swapaxes(y, 1, 2) : y;
}

Tensor plain_unrolled(Step& s) {
  const Attribute* activations = s.find("activations");
  const bool is_relu = activations && std::get<Names>(*activations)[0] == "Relu";
  return unrolled(s, is_relu ? "RNN_RELU" : "RNN_TANH", {0});
}

Tensor gru_unrolled(Step& s) {
  s.integer("linear_before_reset");  // Its one choice is what `rnn` computes.
  return unrolled(s, "GRU", {1, 0, 2});
}

#define SAMPAN_RNN_ATTRIBUTES \
  "direction:s=forward|reverse|bidirectional hidden_size:i? layout:i=0|1 "

constexpr Operator kRecurrent[] = {
    {"GRU", "xxx|xkk",
     SAMPAN_RNN_ATTRIBUTES
     "linear_before_reset:i!1 activations:S~Sigmoid,Tanh|Sigmoid,Tanh,Sigmoid,Tanh",
     gru_unrolled, 2, 7},
    {"LSTM", "xxx|xkkk",
     SAMPAN_RNN_ATTRIBUTES
     "input_forget:i~0 activations:S~Sigmoid,Tanh,Tanh|Sigmoid,Tanh,Tanh,Sigmoid,Tanh,Tanh",
     [](Step& s) { return unrolled(s, "LSTM", {0, 2, 3, 1}); }, 3, 7},
    {"RNN", "xxx|xkk", SAMPAN_RNN_ATTRIBUTES "activations:S?Tanh|Relu|Tanh,Tanh|Relu,Relu",
     plain_unrolled, 2, 7},
};

}  // namespace

Operators recurrent_operators() { return kRecurrent; }

}  // namespace sampan::model
