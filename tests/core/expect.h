#pragma once

#include <gtest/gtest.h>
#include <sampan/sampan.h>

namespace sampan {

/// Whether the dtypes and shapes are equal, and each element is within `tolerance * (1 + |want|)`.
testing::AssertionResult close(const Tensor& got, const Tensor& want, double tolerance = 0);

/// Whether a tensor holds exactly these elements, in row-major order.
testing::AssertionResult holds(const Tensor& got, const std::vector<double>& want);

/// A float32 leaf whose gradient is wanted.
inline Tensor variable(const Value& data) { return to_tensor(data, DType::Float32, false); }

/// The message of the error of this kind that `body` throws.
template <class Body>
std::string refusal(ErrorKind kind, Body body) {
  try {
    body();
  } catch (const Error& error) {
    return error.kind() == kind ? error.what() : std::string("another kind: ") + error.what();
  }
  return "nothing was thrown";
}

}  // namespace sampan
