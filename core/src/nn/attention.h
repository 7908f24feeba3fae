#pragma once

#include "sampan/tensor.h"

namespace sampan {

/// query @ keys * scale + bias, where the keys are columns and the bias may be undefined.
Tensor attention_scores(const Tensor& query, const Tensor& keys, const Tensor& bias, double scale);

}  // namespace sampan
