#pragma once

#include <string_view>
#include <utility>

#include "sampan/tensor.h"

namespace sampan {

/// The dtype in which two operands meet. A number, and less so a 0-D tensor, adapts to the other
/// side unless it is of a higher kind. Paddle refuses to mix integer tensors with any other dtype.
DType result_dtype(std::string_view op, const Operand& x, const Operand& y);

/// Throws if `dtype` is an integer one in which `number` would wrap around.
void check_fits(std::string_view op, Scalar number, DType dtype);

/// Whether the real `number` would become zero or infinite in the float `dtype`, though it is not.
bool is_out_of_range(double number, DType dtype);

/// `number` as a 0-D tensor, which calls may share and so must not give to a user.
Tensor constant(Scalar number, DType dtype);

/// The operand as a tensor of `dtype`. A number becomes a 0-D one, and must fit.
Tensor as_dtype(const Operand& x, DType dtype);

/// Both operands in their `result_dtype`, raised to the default dtype of `least` if it is lower.
std::pair<Tensor, Tensor> promote(std::string_view op, const Operand& x, const Operand& y,
                                  Kind least = Kind::Bool);

/// `promote` for arithmetic. A number or a 0-D tensor that adapts to the other side stays as wide
/// as the kernel computes, so float16 times 65536 is finite. `map` gives the other side's dtype.
std::pair<Tensor, Tensor> operands(std::string_view op, const Operand& x, const Operand& y,
                                   Kind least = Kind::Bool);

/// `x` in float32 if it is of a 16-bit float dtype, and otherwise `x` itself, even if undefined.
Tensor without_half(const Tensor& x);

/// `x` itself if it is float or complex, and otherwise `x` in the default float dtype.
Tensor inexact(const Tensor& x);

}  // namespace sampan
