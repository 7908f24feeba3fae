// xsimd's batches, and the few instructions for which it has no name.
#pragma once

#include <concepts>
#include <xsimd/xsimd.hpp>

namespace sampan {

template <class T>
using Batch = xsimd::batch<T>;

/// Whether the functor `F` has a body for batches of `T`.
template <class F, class... T>
concept Vectorised = (std::floating_point<T> && ...) && std::invocable<F, Batch<T>...>;

#if XSIMD_WITH_FMA3_AVX2 || XSIMD_WITH_AVX512F || XSIMD_WITH_NEON64 || \
    defined(__wasm_relaxed_simd__)
inline constexpr bool kHasFma = true;
#else
inline constexpr bool kHasFma = false;
#endif

/// a * b + c, in one instruction where there is one.
template <class T>
Batch<T> multiply_add(Batch<T> a, Batch<T> b, Batch<T> c) {
#ifdef __wasm_relaxed_simd__
  if constexpr (std::same_as<T, float>) return wasm_f32x4_relaxed_madd(a, b, c);
  return wasm_f64x2_relaxed_madd(a, b, c);
#else
  return xsimd::fma(a, b, c);
#endif
}

/// A batch's worth of elements, from the same position in any array.
template <class T>
struct Whole {
  size_t first;

  Batch<T> load(const T* x) const { return Batch<T>::load_unaligned(x + first); }
  void store(T* x, Batch<T> values) const { values.store_unaligned(x + first); }
  Batch<T> only(Batch<T> values, Batch<T> /*otherwise*/) const { return values; }
};

/// The same for fewer elements, at the end of the arrays. Nothing past them is touched.
template <class T>
struct Tail {
  size_t first, size;

  /// The other lanes repeat an element, so they raise no special case.
  Batch<T> load(const T* x) const {
    x += first;
#if XSIMD_WITH_AVX512F
    if constexpr (std::same_as<T, float>) return _mm512_mask_loadu_ps(Batch<T>(*x), mask(), x);
    if constexpr (std::same_as<T, double>) return _mm512_mask_loadu_pd(Batch<T>(*x), mask(), x);
#else
    return [&]<size_t... lane>(std::index_sequence<lane...>) {
      return Batch<T>(x[lane < size ? lane : 0]...);
    }(std::make_index_sequence<Batch<T>::size>());
#endif
  }

  void store(T* x, Batch<T> values) const {
    x += first;
#if XSIMD_WITH_AVX512F
    if constexpr (std::same_as<T, float>) _mm512_mask_storeu_ps(x, mask(), values);
    if constexpr (std::same_as<T, double>) _mm512_mask_storeu_pd(x, mask(), values);
#else
    T lanes[Batch<T>::size];
    values.store_unaligned(lanes);
    for (size_t lane = 0; lane < Batch<T>::size; ++lane) {
      if (lane < size) x[lane] = lanes[lane];
    }
#endif
  }

  /// `values`, with `otherwise` in the other lanes.
  Batch<T> only(Batch<T> values, Batch<T> otherwise) const {
    static constexpr T kLanes[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return select(Batch<T>::load_unaligned(kLanes) < T(size), values, otherwise);
  }

  unsigned mask() const { return (1U << size) - 1; }
};

}  // namespace sampan
