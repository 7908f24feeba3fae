// Moving elements between strided memory of any dtype and the dense arrays that kernels work on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "backend/elements.h"

/// Stands before a plain loop that must be vectorised in WebAssembly too, where others are not.
#ifdef __wasm__
#define SAMPAN_VECTORISE _Pragma("clang loop vectorize(assume_safety)")
#else
#define SAMPAN_VECTORISE
#endif

namespace sampan {

/// Whether to have loops for rarer cases too. They would make WebAssembly's download larger.
#ifdef __wasm__
inline constexpr bool kHasRareLoops = false;
#else
inline constexpr bool kHasRareLoops = true;
#endif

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

/// Casts `n` elements.
void convert(Strip to, Strip from, int64_t n);

/// The same, with less overhead for a short, dense row.
inline void copy_row(Strip to, Strip from, int64_t n) {
  if (to.dtype != from.dtype || to.step != from.step || to.step != size_of(to.dtype))
    return convert(to, from, n);
  std::memmove(to.data, from.data, n * to.step);
}

/// Elements per chunk of staged data: a few chunks stay in the first-level cache together.
inline constexpr int64_t kChunk = 512;

/// `n` elements as a dense array of `T`: where they lie if they are one, and in `buffer` if not.
template <class T>
const T* dense(Strip from, int64_t n, T* buffer) {
  if (from.is_dense(dtype_of<T>())) return reinterpret_cast<const T*>(from.data);
  convert(Strip::of(buffer), from, n);
  return buffer;
}

}  // namespace sampan
