// The C++ types of elements, and the casts between them.
#pragma once

#include <array>
#include <limits>
#include <tuple>

#include "backend/half.h"
#include "sampan/dtype.h"

namespace sampan {

/// The element types in the order of `DType`, given a template for complex numbers.
template <template <class> class Complex>
using Elements = std::tuple<bool, uint8_t, int8_t, int16_t, int32_t, int64_t, Float16, BFloat16,
                            float, double, Complex<float>, Complex<double>>;

template <class T>
concept HalfElement = std::same_as<T, Float16> || std::same_as<T, BFloat16>;
template <class T>
concept ComplexElement = requires(T z) { z.imag(); };

/// A float outside an integer's range gives what x86 gives, on every machine.
template <class To, class From>
ANYWHERE To cast_element(From x) {
  if constexpr (HalfElement<From>) {
    return cast_element<To>(static_cast<float>(x));
  } else if constexpr (std::same_as<To, bool>) {
    return x != From(0);
  } else if constexpr (ComplexElement<From> && !ComplexElement<To>) {
    return cast_element<To>(x.real());
  } else if constexpr (std::floating_point<From> && std::integral<To>) {
    using Whole = std::conditional_t<sizeof(To) == 8, int64_t, int32_t>;
    constexpr Whole lowest = std::numeric_limits<Whole>::lowest();
    return static_cast<To>(std::abs(x) < -From(lowest) ? static_cast<Whole>(x) : lowest);
  } else {
    return static_cast<To>(x);
  }
}

template <class T>
ANYWHERE T& element(std::byte* at) {
  return *reinterpret_cast<T*>(at);
}

/// Calls `body.operator()<T>()` with an opaque type as large as an element, for kernels that only
/// move elements.
template <class Body>
void with_size_of(DType dtype, Body&& body) {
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
      return body.template operator()<std::array<uint64_t, 2>>();
  }
}

}  // namespace sampan
