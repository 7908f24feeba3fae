#pragma once

#include "ops/op.h"

namespace sampan {

/// What `Backend::update` does, for a back end that lacks that kernel.
void composite_update(const fn::Update& f, double l2, const Tensor& x, const Tensor& g,
                      std::span<const Tensor> state);

}  // namespace sampan
