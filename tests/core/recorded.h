#pragma once

#include <functional>
#include <string>

#include "calls/registry.h"

namespace sampan {

/// One line of tests/ops/recorded: a call, and what real Paddle gave for it.
struct RecordedCase {
  /// The file and the line.
  std::string origin;
  const Op* op;
  /// In the order of the op's parameters.
  Values arguments;
  /// The positions of the arguments in the order in which the recorder met them.
  std::vector<size_t> order;
  Value result;
  /// One for each float64 or complex128 input. Empty unless Paddle's gradients were recorded.
  Values grads;
  bool differences;
  /// Multiplies the tolerance of finite differences.
  double conditioning;
  /// Multiplies the tolerance of comparisons with the recorded numbers.
  double slack;
};

const std::vector<RecordedCase>& recorded_cases();

/// The op of this name that is a function of its arguments, or null.
const Op* find_op(std::string_view name);

}  // namespace sampan
