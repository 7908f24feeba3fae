// The dtypes of safetensors, and how their bytes become tensors.
#pragma once

#include <string_view>

#include "sampan/tensor.h"

namespace sampan {

struct StoredType {
  std::string_view name;
  /// A dtype of the same width, as which the bytes are read.
  DType bits;
  /// Gives the values of those bits, for a type that is not `bits` itself.
  Tensor (*decode)(const Tensor& bits) = nullptr;
  /// The dtype that `decode` gives.
  DType values = bits;
};

/// Null if Sampan cannot read the type of this name.
const StoredType* stored_type(std::string_view name);

/// Empty if the format lacks the dtype.
std::string_view stored_name(DType dtype);

}  // namespace sampan
