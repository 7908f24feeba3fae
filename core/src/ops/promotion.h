#pragma once

#include <string_view>
#include <utility>

#include "sampan/tensor.h"

namespace sampan {

/// The dtype in which two operands meet. A number, and less so a 0-D tensor, adapts to the other
/// side unless it is of a higher kind. Paddle refuses to mix integer tensors with any other dtype.
DType result_dtype(std::string_view op, const Operand& x, const Operand& y);

/// The operand as a tensor of `dtype`. A number becomes a 0-D one.
Tensor as_dtype(const Operand& x, DType dtype);

/// Both operands in their `result_dtype`, raised to the default dtype of `least` if it is lower.
std::pair<Tensor, Tensor> promote(std::string_view op, const Operand& x, const Operand& y,
                                  Kind least = Kind::Bool);

/// `x` itself if it is float or complex, and otherwise `x` in the default float dtype.
Tensor inexact(const Tensor& x);

}  // namespace sampan
