#include "backend/cpu/convert.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#ifdef __F16C__
#include <immintrin.h>
#endif

namespace sampan {
namespace {

/// Casts as many of `n` dense elements as an instruction can, and tells how many that is.
int64_t cast_by_instruction(const void* /*to*/, const void* /*from*/, int64_t /*n*/) { return 0; }

#ifdef __F16C__
int64_t cast_by_instruction(float* to, const Float16* from, int64_t n) {
  for (int64_t i = 0; i + 8 <= n; i += 8) {
    const __m128i halves = _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + i));
    _mm256_storeu_ps(to + i, _mm256_cvtph_ps(halves));
  }
  return n / 8 * 8;
}

int64_t cast_by_instruction(Float16* to, const float* from, int64_t n) {
  for (int64_t i = 0; i + 8 <= n; i += 8) {
    const __m128i halves = _mm256_cvtps_ph(_mm256_loadu_ps(from + i), _MM_FROUND_TO_NEAREST_INT);
    _mm_storeu_si128(reinterpret_cast<__m128i*>(to + i), halves);
  }
  return n / 8 * 8;
}
#endif

template <class To, class From, class A, class B>
constexpr bool kIsPair = (std::same_as<To, A> && std::same_as<From, B>) ||
                         (std::same_as<To, B> && std::same_as<From, A>);

template <class To, class From>
void cast_strip(Strip to, Strip from, int64_t n) {
  // Only casts to and from the types that kernels compute in are worth a vectorised loop.
  constexpr bool common = !ComplexElement<To> && !ComplexElement<From> &&
                          (!HalfElement<To> || std::same_as<From, float>) &&
                          (!HalfElement<From> || std::same_as<To, float>) &&
                          std::max(sizeof(To), sizeof(From)) >= sizeof(float);
  if (common && to.step == sizeof(To) && from.step == sizeof(From)) {
    const From* in = &element<From>(from.data);
    To* out = &element<To>(to.data);
    size_t i = cast_by_instruction(out, in, n);
    const size_t end = n;
    // Images, masks and quantized values.
    if constexpr (kIsPair<To, From, float, uint8_t> || kIsPair<To, From, float, int32_t> ||
                  kIsPair<To, From, float, bool>) {
      SAMPAN_VECTORISE
      for (; i < end; ++i) out[i] = cast_element<To>(in[i]);
    }
    for (; i < end; ++i) out[i] = cast_element<To>(in[i]);
    return;
  }
#pragma GCC unroll 1
  for (; n > 0; --n, to.data += to.step, from.data += from.step) {
    element<To>(to.data) = cast_element<To>(element<From>(from.data));
  }
}

template <class T>
void move_strip(Strip to, Strip from, int64_t n) {
  if (to.step == sizeof(T) && from.step == sizeof(T)) {
    std::memmove(to.data, from.data, n * sizeof(T));
  } else if (to.step == sizeof(T) && from.step == 0) {
    const T value = element<T>(from.data);
    value == T{} ? void(std::memset(to.data, 0, n * sizeof(T)))
                 : void(std::fill_n(&element<T>(to.data), n, value));
  } else if (to.step == sizeof(T) && from.step == -int64_t{sizeof(T)}) {
    const T* last = &element<T>(from.data);
    std::reverse_copy(last + 1 - n, last + 1, &element<T>(to.data));
  } else if (kHasRareLoops && to.step == sizeof(T) && from.step == 2 * sizeof(T)) {
    for (int64_t i = 0; i < n; ++i) (&element<T>(to.data))[i] = (&element<T>(from.data))[2 * i];
  } else {
    for (; n > 0; --n, to.data += to.step, from.data += from.step) {
      element<T>(to.data) = element<T>(from.data);
    }
  }
}

template <size_t... pair>
constexpr auto cast_table(std::index_sequence<pair...> /*pairs*/) {
  return std::array{
      &cast_strip<std::tuple_element_t<pair / kDTypeCount, Elements<std::complex>>,
                  std::tuple_element_t<pair % kDTypeCount, Elements<std::complex>>>...};
}

}  // namespace

void convert(Strip to, Strip from, int64_t n) {
  if (n == 0) return;  // An empty vector has a null address.
  if (to.dtype == from.dtype) {
    return with_size_of(to.dtype, [&]<class T> { move_strip<T>(to, from, n); });
  }
  if (from.step == 0 && n > 1) {  // One element is cast, and then repeated.
    convert(to, from, 1);
    return convert(to.from(1), {to.data, to.dtype, 0}, n - 1);
  }
  if (std::min(to.dtype, from.dtype) >= DType::Complex64 && to.is_dense(to.dtype) &&
      from.is_dense(from.dtype)) {
    return convert({to.data, real_dtype(to.dtype), to.step / 2},
                   {from.data, real_dtype(from.dtype), from.step / 2}, 2 * n);
  }
  static constexpr auto casts =
      cast_table(std::make_index_sequence<size_t{kDTypeCount} * kDTypeCount>());
  casts[static_cast<int>(to.dtype) * kDTypeCount + static_cast<int>(from.dtype)](to, from, n);
}

}  // namespace sampan
