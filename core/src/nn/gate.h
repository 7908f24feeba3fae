// The elementwise steps that activations and losses share.
#pragma once

#include "ops/smooth.h"

namespace sampan {

/// `x`, which must be of a float dtype. Paddle has no kernel for others, which is a RuntimeError.
inline const Tensor& floats(std::string_view op, const Tensor& x) {
  require<RuntimeError>(is_floating_point(x), op, "the input must be of a float dtype, got ",
                        x.dtype());
  return x;
}

/// `x` times `gate`, of one dtype. It is zero where the gate is, even if `x` is infinite.
inline Tensor gated(const Tensor& x, const Tensor& gate) {
  return record("multiply", map("multiply", fn::Gate(), x, gate))
      .wrt(x, gated, gate)
      .wrt(gate, [](auto& g, auto& x) { return gated(x, g); }, x);
}

}  // namespace sampan
