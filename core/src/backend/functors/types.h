// The types that a functor may take, and the functions that it may call on any of them.
#pragma once

#include <cmath>
#include <complex>
#include <concepts>
#include <cstdint>

#include "backend/anywhere.h"

namespace sampan::fn {

/// `Simd` is a batch of floats, and `Int` is int64, in which every integer dtype is computed.
/// `Wide` is a batch of float32 that has been widened to float64: see cpu/simd/wide.h.
enum Types : uint8_t {
  Int = 1,
  Float = 2,
  Simd = 4,
  Complex = 8,
  Wide = 16,
  Floats = Float | Simd,
  Reals = Int | Floats,
  Inexact = Floats | Complex,
  Numbers = Reals | Complex,
};

template <class T>
inline constexpr Types type_of = std::integral<T>                      ? Int
                                 : std::floating_point<T>              ? Float
                                 : requires { T::kIsWide; }            ? Wide
                                 : requires { typename T::arch_type; } ? Simd
                                                                       : Complex;

template <class T, int types>
concept In = (type_of<T> & types) != 0;

using std::abs, std::ceil, std::copysign, std::floor, std::nearbyint, std::trunc;
using std::acos, std::asin, std::atan, std::cos, std::sin, std::tan;
using std::acosh, std::asinh, std::atanh, std::cosh, std::sinh, std::tanh;
using std::arg, std::atan2, std::conj, std::hypot, std::norm, std::pow;
using std::erf, std::exp, std::expm1, std::log, std::log10, std::log1p, std::log2, std::sqrt;

template <class T>
ANYWHERE T select(bool condition, T a, T b) {
  return condition ? a : b;
}

ANYWHERE inline bool any(bool condition) { return condition; }

/// a * b + c. For batches of float32, cpu/simd/exp.h has an overload that may fuse the two.
template <class T>
ANYWHERE T mad(T a, T b, T c) {
  return a * b + c;
}

/// Integer arithmetic wraps around, which C++ promises only for unsigned types.
ANYWHERE inline uint64_t bits(int64_t x) { return static_cast<uint64_t>(x); }

}  // namespace sampan::fn
