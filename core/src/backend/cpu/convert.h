// Moving elements between strided memory of any dtype and the dense arrays that kernels work on.
#pragma once

#include <cstddef>
#include <cstdint>

#include "sampan/dtype.h"

namespace sampan {

/// Evenly spaced elements of one dtype, `step` bytes apart.
struct Strip {
  std::byte* data;
  DType dtype;
  int64_t step;

  template <class T>
  static Strip of(T* dense) {
    return {reinterpret_cast<std::byte*>(dense), dtype_of<T>(), sizeof(T)};
  }
  Strip from(int64_t first) const { return {data + first * step, dtype, step}; }
  bool is_dense(DType as) const { return dtype == as && step == size_of(as); }
};

/// Casts `n` elements. A float outside an integer's range gives what x86 gives, on every machine.
void convert(Strip to, Strip from, int64_t n);

/// Elements per chunk of staged data: a few chunks stay in the first-level cache together.
inline constexpr int64_t kChunk = 512;

/// `n` elements as a dense array of `T`: where they lie if they are one, and in `buffer` if not.
template <class T>
const T* dense(Strip from, int64_t n, T* buffer) {
  if (from.is_dense(dtype_of<T>())) return reinterpret_cast<const T*>(from.data);
  convert(Strip::of(buffer), from, n);
  return buffer;
}

/// Calls `body.operator()<T>()` with an opaque type as large as an element, for kernels that only
/// move elements.
template <class Body>
void with_size_of(DType dtype, Body&& body) {
  struct Wide {
    uint64_t low, high;
  };
  switch (size_of(dtype)) {
    case 1:
      return body.template operator()<uint8_t>();
    case 2:
      return body.template operator()<uint16_t>();
    case 4:
      return body.template operator()<uint32_t>();
    case 8:
      return body.template operator()<uint64_t>();
    default:
      return body.template operator()<Wide>();
  }
}

template <class T>
T& element(std::byte* at) {
  return *reinterpret_cast<T*>(at);
}

}  // namespace sampan
