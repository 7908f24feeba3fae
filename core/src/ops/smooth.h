// The two forms of a smooth elementwise function. Both turn integers into floats.
#pragma once

#include "ops/precision.h"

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
  // An output of 16 bits has too few digits left for the gradient.
  const Tensor x = tracks(input) ? widened(input) : inexact(input), y = map(op, f, x);
  return narrowed(record(op, y).wrt(x, slope, y), input);
}

}  // namespace sampan
