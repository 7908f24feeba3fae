#pragma once

#include <map>
#include <string>
#include <vector>

#include "sampan/files.h"

namespace sampan {

/// Changes parameters by their gradients: `Optimizer adam("Adam", net.parameters(), 0.01)`.
class Optimizer {
 public:
  /// `rule` is the name of one of Paddle's optimizers, and `settings` are its own, such as "beta1".
  /// "weight_decay" is an L2 penalty, except in AdamW, which shrinks the weights directly.
  Optimizer(std::string rule, const Tensors& parameters, double learning_rate = 0.001,
            const std::map<std::string, double>& settings = {});

  /// Updates each parameter that has a gradient.
  void step();
  /// Sets the gradients to zero, since each backward pass adds to them.
  void clear_grad();

  /// What it has learnt of each parameter, under names such as "0.moment1". A 16-bit parameter
  /// that has had a step also has its float32 "0.master_weight".
  NamedTensors state_dict() const;
  /// Copies a state in. Throws, and changes nothing, unless it fits exactly.
  void set_state_dict(const NamedTensors& state);

  double learning_rate;

 private:
  struct Trained {
    Tensor parameter;
    Tensors state;
  };

  std::string rule_;
  std::vector<double> settings_;
  double l2_ = 0;
  std::vector<Trained> trained_;
  NamedTensors named_;
};

}  // namespace sampan
