#include "backend/cpu/convert.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

namespace sampan {
namespace {

template <class To, class From>
void cast_strip(Strip to, Strip from, int64_t n) {
  // Only casts to and from the types that kernels compute in are worth a vectorised loop.
  constexpr bool common = !ComplexElement<To> && !ComplexElement<From> &&
                          (!HalfElement<To> || std::same_as<From, float>) &&
                          (!HalfElement<From> || std::same_as<To, float>) &&
                          std::max(sizeof(To), sizeof(From)) >= sizeof(float);
  if (common && to.step == sizeof(To) && from.step == sizeof(From)) {
    const From* first = &element<From>(from.data);
    std::transform(first, first + n, &element<To>(to.data),
                   [](From x) { return cast_element<To>(x); });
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
    std::fill_n(&element<T>(to.data), n, T(element<T>(from.data)));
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
  static constexpr auto casts =
      cast_table(std::make_index_sequence<size_t{kDTypeCount} * kDTypeCount>());
  casts[static_cast<int>(to.dtype) * kDTypeCount + static_cast<int>(from.dtype)](to, from, n);
}

}  // namespace sampan
