// SIMD loops over dense floats. Their bodies are generic: each serves a batch and a single number.
#pragma once

#include <cstddef>

#include "backend/cpu/simd.h"
#include "backend/view.h"

namespace sampan {

/// Calls `body` with a pointer to the elements of each view. They are all float32 or all float64.
template <class Body, class... Views>
void with_floats(Body body, const View& first, const Views&... rest) {
  if (first.dtype == DType::Float32) {
    body(reinterpret_cast<float*>(first.data), reinterpret_cast<float*>(rest.data)...);
  } else {
    body(reinterpret_cast<double*>(first.data), reinterpret_cast<double*>(rest.data)...);
  }
}

/// out[i] = f(in[i]...)
template <class T, class F, class... In>
void fill_with(T* out, size_t n, F f, const In*... in) {
  size_t i = 0;
  for (; i + Batch<T>::size <= n; i += Batch<T>::size)
    f(Batch<T>::load_unaligned(in + i)...).store_unaligned(out + i);
  for (; i < n; ++i) out[i] = f(in[i]...);
}

/// The sum of f(in[i]...). Short stretches add up in registers, and those in float64.
template <class T, class F, class... In>
double sum_of(size_t n, F f, const In*... in) {
  constexpr size_t width = Batch<T>::size, stretch = 512;
  double total = 0;
  size_t i = 0;
  while (i + 2 * width <= n) {
    Batch<T> even(0), odd(0);
    for (const size_t end = std::min(n, i + stretch); i + 2 * width <= end; i += 2 * width) {
      even += f(Batch<T>::load_unaligned(in + i)...);
      odd += f(Batch<T>::load_unaligned(in + i + width)...);
    }
    total += xsimd::reduce_add(even + odd);
  }
  for (; i < n; ++i) total += f(in[i]...);
  return total;
}

}  // namespace sampan
