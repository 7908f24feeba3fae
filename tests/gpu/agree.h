#pragma once

#include "expect.h"

namespace sampan {

/// Whether `compute` gives on the GPU what it gives on the CPU.
template <class Compute, class... T>
testing::AssertionResult places_agree(double tolerance, const Compute& compute,
                                      const T&... inputs) {
  const Tensor on_gpu = compute(inputs...);
  const OnPlace host(CPUPlace());
  return close(on_gpu, compute(inputs.cpu()...), tolerance);
}

/// `f`'s result and its gradient by each input, end to end in float32 or wider.
template <class F>
auto differentiated(const F& f) {
  return [=](const auto&... given) {
    const Tensors inputs{to_tensor(detach(given), {}, false)...};
    const Tensor y = f(inputs);
    const Tensor weights = cast(arange(y.size()) % 5 - 2, y.dtype());
    Tensors all = grad({y}, inputs, {reshape(weights, y.shape())});
    all.push_back(y);
    for (Tensor& x : all) x = flatten(astype(detach(x), without_half(x.dtype())));
    return concat(all);
  };
}

}  // namespace sampan
