#pragma once

#include <concepts>
#include <optional>

#include "sampan/scalar.h"

namespace sampan {

class Tensor;

/// A parameter that takes a tensor or a plain number. Like a `string_view` it only borrows, so it
/// must not outlive the call.
class Operand {
 public:
  /// No value: the default of an optional parameter.
  Operand() = default;
  Operand(const Tensor& tensor) : tensor_(&tensor) {}
  template <std::convertible_to<Scalar> T>
  Operand(T number) : number_(number) {}

  bool defined() const { return tensor_ != nullptr || number_.has_value(); }
  bool is_tensor() const { return tensor_ != nullptr; }
  const Tensor& tensor() const { return *tensor_; }
  Scalar number() const { return number_.value_or(0); }

 private:
  const Tensor* tensor_ = nullptr;
  std::optional<Scalar> number_;
};

}  // namespace sampan
