// The update rules. Each host language's optimizer classes only hold the state that these change.
#include <cmath>

#include "ops/op.h"
#include "sampan/grad_mode.h"

namespace sampan {
namespace {

/// The gradient of a parameter, with that of an L2 penalty.
Tensor penalised_grad(const Tensor& parameter, double weight_decay) {
  const Tensor g = get_grad(parameter);
  return weight_decay == 0 ? g : g + parameter * weight_decay;
}

}  // namespace

/// Moves a parameter against its gradient. Tells whether it had one.
/// @op state internal
bool sgd_step(const Tensor& parameter, double learning_rate, double weight_decay) {
  if (stop_gradient(parameter) || !get_grad(parameter).defined()) return false;
  const NoGrad no_grad;
  subtract_(parameter, penalised_grad(parameter, weight_decay) * learning_rate);
  return true;
}

/// Throws unless these are settings that Adam can work with.
/// @op state internal
void check_adam(double beta1, double beta2, double epsilon) {
  require(0 <= beta1 && beta1 < 1, "Adam", "beta1 must be in [0, 1), got ", beta1);
  require(0 <= beta2 && beta2 < 1, "Adam", "beta2 must be in [0, 1), got ", beta2);
  require(epsilon >= 0, "Adam", "epsilon must not be negative, got ", epsilon);
}

/// Takes Adam's step number `step`, counted from 1. Tells whether the parameter had a gradient.
/// @op state internal
bool adam_step(const Tensor& parameter, const Tensor& moment1, const Tensor& moment2, int64_t step,
               double learning_rate, double beta1, double beta2, double epsilon,
               double weight_decay) {
  if (stop_gradient(parameter) || !get_grad(parameter).defined()) return false;
  const NoGrad no_grad;
  const Tensor g = penalised_grad(parameter, weight_decay);
  store("Adam", moment1, moment1 * beta1 + g * (1 - beta1));
  store("Adam", moment2, moment2 * beta2 + g * g * (1 - beta2));
  const double unbias1 = 1 - std::pow(beta1, step), unbias2 = std::sqrt(1 - std::pow(beta2, step));
  subtract_(parameter,
            moment1 / (sqrt(moment2) + epsilon * unbias2) * (learning_rate * unbias2 / unbias1));
  return true;
}

}  // namespace sampan
