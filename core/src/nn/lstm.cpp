#include "nn/lstm.h"

#include "backend/backend.h"
#include "sampan/grad_mode.h"

namespace sampan {
namespace {

Tensors composite_gradients(const LstmSteps& composite, Tensors inputs, const Tensors& grads) {
  const bool create_graph = is_grad_enabled();
  const GradMode recording(true);
  // Copies, so that no path from one input to another is counted here as well as outside.
  for (Tensor& x : inputs) x = clone(x), set_stop_gradient(x, false);
  return grad(composite(inputs), inputs, grads, true, create_graph);
}

}  // namespace

Tensors fused_lstm(const Tensors& inputs, const LstmSteps& composite) {
  Tensors outputs, saved = inputs;
  const auto parts = [](const Tensors& t) {
    return Lstm{view_of(t[1]), view_of(t[4]), view_of(t[5]), view_of(t[6])};
  };
  const int64_t steps = inputs[0].shape(0);
  {
    const NoGrad no_grad;
    const Tensor driven = contiguous(inputs[0]);
    Backend& backend = backend_of(driven);
    saved.push_back(allocate("rnn", driven.shape(), driven.dtype(), backend));
    for (const Tensor& first : {inputs[2], inputs[3]}) {
      const Shape shape{steps + 1, first.shape(0), first.shape(1)};
      saved.push_back(allocate("rnn", shape, driven.dtype(), backend));
      overwrite("rnn", narrow(saved.back(), 0, 0, 1), first);
    }
    if (!backend.lstm(parts(saved), view_of(driven))) return {};
    const Values last(1, steps);
    outputs = {clone(narrow(saved[5], 0, 1, steps)), clone(index(saved[5], last)),
               clone(index(saved[6], last))};
  }

  const auto rule = [=](const Tensors& grads, const Tensors& t) {
    const Tensor ddriven = allocate("rnn", t[0].shape(), t[0].dtype(), backend_of(t[0]));
    const Tensor dh = clone(grads[1]), dc = clone(grads[2]);
    if (is_grad_enabled() ||
        !backend_of(dh).lstm_gradient(parts(t), view_of(ddriven), view_of(dh), view_of(dc),
                                      view_of(contiguous(grads[0])))) {
      return composite_gradients(composite, {t.begin(), t.begin() + 4}, grads);
    }
    // One product serves all the steps. It is transposed, like the weight of a layer.
    const Tensor dweight =
        matmul(flatten(ddriven, 0, 1), flatten(narrow(t[5], 0, 0, steps), 0, 1), true);
    return Tensors{ddriven, matrix_transpose(dweight), dh, dc};
  };
  record_joint("rnn", outputs, inputs, saved, rule);
  return outputs;
}

}  // namespace sampan
