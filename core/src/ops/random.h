// What the ops that draw random numbers share.
#pragma once

#include "backend/backend.h"
#include "ops/op.h"

namespace sampan {

/// A new tensor of the next draws.
inline Tensor sample(std::string_view op, const Distribution& distribution, const Shape& shape,
                     DType dtype, Backend& backend = default_backend()) {
  Tensor out = allocate(op, shape, dtype, backend);
  backend.random(distribution, view_of(out));
  return out;
}

/// Paddle hands the parameters of a distribution to its kernels as float32, whatever the dtype.
inline double as_drawn(double parameter) {
  return in_pytorch() ? parameter : static_cast<float>(parameter);
}

/// In float32, 0 for each element that `dropout` would now drop, and 1 / (1 - p) for the others.
Tensor dropout_factors(const Shape& shape, double p, const Tensor& like);

inline void check_float(std::string_view op, const Tensor& x) {
  require<TypeError>(is_floating_point(x), op, "the tensor must be a float one, got ", x.dtype());
}

}  // namespace sampan
