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

/// The result of `f` and its gradients under small whole weights, all in one vector.
template <class F, class... T>
Tensor with_gradients(const F& f, const T&... inputs) {
  const Tensors leaves{to_tensor(inputs, {}, false)...};
  const Tensor y = f(leaves);
  const Tensor weights = reshape(arange(y.size(), {}, 1, y.dtype()) % 5 - 2, y.shape());
  Tensors all{flatten(y)};
  for (const Tensor& g : grad({y}, leaves, {weights})) all.push_back(flatten(g));
  return concat(all);
}

/// The message of the error of this kind that `body` throws.
template <class Body>
std::string refusal(ErrorKind kind, const Body& body) {
  try {
    body();
  } catch (const Error& error) {
    return error.kind() == kind ? error.what() : std::string("another kind: ") + error.what();
  }
  return "nothing was thrown";
}

}  // namespace sampan
