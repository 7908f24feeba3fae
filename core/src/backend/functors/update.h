// The optimizers that treat each element alone. A functor takes a parameter `x` and its gradient
// `g`, advances up to `kStates` pieces of `state`, and gives the new `x`.
#pragma once

#include "backend/functors/binary.h"

namespace sampan::fn {

inline constexpr size_t kMaxStates = 3;

/// Brings `sample` into a running average, and gives that.
template <class T>
ANYWHERE T average(T& running, T sample, double decay) {
  return running = running * T(decay) + sample * T(1 - decay);
}

struct Sgd {
  static constexpr size_t kStates = 0;
  double rate;
  template <In<Floats> T>
  ANYWHERE T operator()(T x, T g, T* /*state*/) const {
    return x - g * T(rate);
  }
};

struct Momentum {
  static constexpr size_t kStates = 1;
  double rate, momentum;
  bool nesterov;
  template <In<Floats> T>
  ANYWHERE T operator()(T x, T g, T* velocity) const {
    *velocity = *velocity * T(momentum) + g;
    return x - (nesterov ? g + *velocity * T(momentum) : *velocity) * T(rate);
  }
};

struct Adagrad {
  static constexpr size_t kStates = 1;
  double rate, epsilon;
  template <In<Floats> T>
  ANYWHERE T operator()(T x, T g, T* squares) const {
    *squares += g * g;
    return x - g * T(rate) / (sqrt(*squares) + T(epsilon));
  }
};

/// It keeps the mean squares of the gradient and of the move.
struct Adadelta {
  static constexpr size_t kStates = 2;
  double rate, rho, epsilon;
  template <In<Floats> T>
  ANYWHERE T operator()(T x, T g, T* state) const {
    const T move = sqrt((state[1] + T(epsilon)) / (average(state[0], g * g, rho) + T(epsilon))) * g;
    average(state[1], move * move, rho);
    return x - move * T(rate);
  }
};

/// It keeps the move, the mean square of the gradient, and if `centered` its mean. PyTorch adds
/// its epsilon after the root and applies its rate after the momentum, so those are the `outer`
/// ones.
struct RmsProp {
  static constexpr size_t kStates = 3;
  double rate, rho, epsilon, momentum;
  bool centered;
  double outer_rate = 1, outer_epsilon = 0;
  template <In<Floats> T>
  ANYWHERE T operator()(T x, T g, T* state) const {
    T spread = average(state[1], g * g, rho);
    if (centered) average(state[2], g, rho), spread -= state[2] * state[2];
    state[0] =
        state[0] * T(momentum) + g * T(rate) / (sqrt(spread + T(epsilon)) + T(outer_epsilon));
    return x - state[0] * T(outer_rate);
  }
};

/// It keeps the gradient's mean and mean square, and with `amsgrad` the largest of those so far.
/// `rate` and `epsilon` already make up for their bias.
struct Adam {
  static constexpr size_t kStates = 3;
  double rate, beta1, beta2, epsilon, shrink;
  bool amsgrad;
  template <In<Floats> T>
  ANYWHERE T operator()(T x, T g, T* state) const {
    const T mean = average(state[0], g, beta1);
    T squares = average(state[1], g * g, beta2);
    if (amsgrad) squares = state[2] = Maximum()(state[2], squares);
    return x * T(shrink) - mean / (sqrt(squares) + T(epsilon)) * T(rate);
  }
};

using Update = std::variant<Sgd, Momentum, Adagrad, Adadelta, RmsProp, Adam>;

}  // namespace sampan::fn
