#pragma once

#include "model/graph.h"

namespace sampan::model {

/// The model in the .json and .pdiparams that Paddle 3's `jit.save` writes, both as uint8. Throws
/// ValueError for bytes that are truncated, damaged or of another format. The weights take over the
/// memory of `parameters`.
Model read_paddle(const Tensor& json, const Tensor& parameters);

}  // namespace sampan::model
