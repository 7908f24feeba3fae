// The two forms of a smooth elementwise function. Both turn integers into floats.
#pragma once

#include "ops/op.h"

namespace sampan {

using Slope = Tensor (*)(const Tensor& g, const Tensor& at);

/// One whose gradient is written in terms of its input.
inline Tensor from_input(std::string_view op, const fn::Unary& f, const Tensor& input,
                         Slope slope) {
  const Tensor x = inexact(input);
  return record(op, map(op, f, x)).wrt(x, slope, x);
}

/// One whose gradient is cheaper in terms of its output.
inline Tensor from_output(std::string_view op, const fn::Unary& f, const Tensor& input,
                          Slope slope) {
  const Tensor x = inexact(input), y = map(op, f, x);
  return record(op, y).wrt(x, slope, y);
}

/// `x` in a float dtype of at least 32 bits, in which a chain of steps neither overflows nor
/// drifts.
inline Tensor widened(const Tensor& x) {
  const Tensor floats = inexact(x);
  return astype(floats, promote_types(floats.dtype(), DType::Float32));
}

/// The way back from `widened(x)`, for a `result` of its dtype.
inline Tensor narrowed(const Tensor& result, const Tensor& x) {
  return astype(result, is_inexact(x.dtype()) ? x.dtype() : default_dtype());
}

}  // namespace sampan
