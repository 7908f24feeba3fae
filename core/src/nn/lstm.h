#pragma once

#include "ops/op.h"

namespace sampan {

/// Takes `driven` [steps, batch, 4 * size], the `weight` [size, 4 * size] that feeds h back, and
/// the first h and c. Gives the h of every step, and the last h and c.
using LstmSteps = std::function<Tensors(const Tensors& inputs)>;

/// Those steps in one kernel, for float32 or float64, or nothing if the back end has none. The
/// `composite` serves higher derivatives.
Tensors fused_lstm(const Tensors& inputs, const LstmSteps& composite);

}  // namespace sampan
