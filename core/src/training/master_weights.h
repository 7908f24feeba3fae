// A 16-bit parameter cannot hold a small update, so an optimizer updates a float32 copy of it: its
// master weight. That is the last piece of each parameter's state, and is empty while not in use.
#pragma once

#include "sampan/tensor.h"

namespace sampan {

inline constexpr const char* kMasterWeight = "master_weight";

Tensor empty_master_weight();

}  // namespace sampan
