// An optimizer is a row of one table: its settings, the state that it keeps for each parameter, and
// its update. The classes of each host language only hold those values between steps.
#pragma once

#include <cmath>
#include <functional>
#include <string_view>
#include <vector>

#include "sampan/tensor.h"

namespace sampan {

struct Setting {
  std::string_view name;
  double default_value;
  /// It must be at least 0, and less than this.
  double limit = HUGE_VAL;
};

/// What an update rule needs for one step of one parameter.
struct StepContext {
  const std::vector<Setting>& names;
  std::vector<double> settings;
  /// The parameter's values, in at least 32 bits.
  Tensor x;
  double rate;
  Tensors state;
  Tensor grad;
  double l2 = 0;
  /// This step's number from 1 if the host counts steps, as PyTorch does, and otherwise 0.
  double count = 0;

  double operator[](std::string_view setting) const;
  /// The gradient, with that of the L2 penalty.
  Tensor gradient() const;
};

/// Tensors of state, under the names that Paddle saves them by.
using NamedState = std::vector<std::pair<const char*, Tensor>>;

struct UpdateRule {
  std::string_view name;
  std::vector<Setting> settings;
  NamedState (*start)(const StepContext&);
  /// Advances the state, and gives the parameter's new values. It may write them into `x`.
  Tensor (*update)(const StepContext&);
  /// Paddle rounds the settings of most rules to float32, which shows in 1 - beta2.
  bool exact_settings = false;
};

const UpdateRule& update_rule(std::string_view name);

}  // namespace sampan
