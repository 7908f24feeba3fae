// Scalar maths, written once. Each functor names the types that it takes, and serves a scalar and
// a SIMD batch with one body: unqualified calls find xsimd's overloads, which this file never sees.
#pragma once

#include <cmath>
#include <complex>
#include <concepts>
#include <cstdint>
#include <limits>
#include <numbers>
#include <numeric>
#include <variant>

#include "backend/special.h"
#include "sampan/error.h"

namespace sampan::fn {

/// `Simd` is a batch of floats, and `Int` is int64, in which every integer dtype is computed.
enum Types : uint8_t {
  Int = 1,
  Float = 2,
  Simd = 4,
  Complex = 8,
  Floats = Float | Simd,
  Reals = Int | Floats,
  Inexact = Floats | Complex,
  Numbers = Reals | Complex,
};

template <class T>
inline constexpr Types type_of = std::integral<T>                      ? Int
                                 : std::floating_point<T>              ? Float
                                 : requires { typename T::arch_type; } ? Simd
                                                                       : Complex;

template <class T, int types>
concept In = (type_of<T> & types) != 0;

using std::abs, std::ceil, std::floor, std::nearbyint, std::trunc;
using std::acos, std::asin, std::atan, std::cos, std::sin, std::tan;
using std::acosh, std::asinh, std::atanh, std::cosh, std::sinh, std::tanh;
using std::erf, std::exp, std::expm1, std::log, std::log10, std::log1p, std::log2, std::sqrt;

template <class T>
T select(bool condition, T a, T b) {
  return condition ? a : b;
}

/// Integer arithmetic wraps around, which C++ promises only for unsigned types.
inline uint64_t bits(int64_t x) { return static_cast<uint64_t>(x); }

inline void check_divisor(int64_t y) {
  if (y == 0) throw ZeroDivisionError("divide", "integer division by zero");
}

// clang-format off
struct Abs   { auto operator()(In<Floats> auto x) const { return abs(x); }
               int64_t operator()(In<Int> auto x) const { return x < 0 ? -bits(x) : bits(x); } };
struct Neg   { auto operator()(In<Inexact> auto x) const { return -x; }
               int64_t operator()(In<Int> auto x) const { return -bits(x); } };
struct Conj  { auto operator()(In<Complex> auto x) const { return std::conj(x); } };
struct Ceil  { auto operator()(In<Floats> auto x) const { return ceil(x); } };
struct Floor { auto operator()(In<Floats> auto x) const { return floor(x); } };
struct Round { auto operator()(In<Floats> auto x) const { return nearbyint(x); } };
struct Trunc { auto operator()(In<Floats> auto x) const { return trunc(x); } };
struct Sqrt  { auto operator()(In<Inexact> auto x) const { return sqrt(x); } };
struct Exp   { auto operator()(In<Inexact> auto x) const { return exp(x); } };
struct Log   { auto operator()(In<Inexact> auto x) const { return log(x); } };
struct Log2  { auto operator()(In<Float> auto x) const { return log2(x); }
               auto operator()(In<Complex> auto z) const { return log(z) / std::numbers::ln2; } };
struct Log10 { auto operator()(In<Float | Complex> auto x) const { return log10(x); } };
struct Sin   { auto operator()(In<Float | Complex> auto x) const { return sin(x); } };
struct Cos   { auto operator()(In<Float | Complex> auto x) const { return cos(x); } };
struct Tan   { auto operator()(In<Float | Complex> auto x) const { return tan(x); } };
struct Asin  { auto operator()(In<Float | Complex> auto x) const { return asin(x); } };
struct Acos  { auto operator()(In<Float | Complex> auto x) const { return acos(x); } };
struct Atan  { auto operator()(In<Float | Complex> auto x) const { return atan(x); } };
struct Sinh  { auto operator()(In<Float | Complex> auto x) const { return sinh(x); } };
struct Cosh  { auto operator()(In<Float | Complex> auto x) const { return cosh(x); } };
struct Tanh  { auto operator()(In<Inexact> auto x) const { return tanh(x); } };
struct Asinh { auto operator()(In<Float | Complex> auto x) const { return asinh(x); } };
struct Acosh { auto operator()(In<Float | Complex> auto x) const { return acosh(x); } };
struct Atanh { auto operator()(In<Float | Complex> auto x) const { return atanh(x); } };
struct Erf   { auto operator()(In<Floats> auto x) const { return erf(x); } };

struct RoundAway    { auto operator()(In<Float> auto x) const { return std::round(x); } };
struct LogGamma     { template <In<Float> T> T operator()(T x) const { return std::lgamma(double{x}); } };
struct ErfInv       { template <In<Float> T> T operator()(T x) const { return special::erfinv(x); } };
struct Polygamma    { int order;
                      template <In<Float> T> T operator()(T x) const { return special::polygamma(x, order); } };
struct Bessel       { int order;
                      template <In<Float> T> T operator()(T x) const { return special::bessel(order, x); } };
struct ScaledBessel { int order;
                      template <In<Float> T> T operator()(T x) const { return special::scaled_bessel(order, x); } };
// clang-format on

struct Expm1 {
  auto operator()(In<Float> auto x) const { return expm1(x); }
  template <In<Complex> T>
  T operator()(T z) const {
    const auto half_sine = sin(z.imag() / 2);
    return {expm1(z.real()) * cos(z.imag()) - 2 * half_sine * half_sine,
            exp(z.real()) * sin(z.imag())};
  }
};

struct Log1p {
  auto operator()(In<Float> auto x) const { return log1p(x); }
  template <In<Complex> T>
  T operator()(T z) const {
    if (abs(z) > 0.5) return log(T(1) + z);
    return {log1p(2 * z.real() + std::norm(z)) / 2, std::arg(T(1) + z)};
  }
};

/// The exponent that `frexp` gives.
struct Exponent {
  template <In<Float> T>
  T operator()(T x) const {
    return x == 0 || !std::isfinite(x) ? 0 : std::logb(x) + 1;
  }
};

struct Sigmoid {
  template <In<Inexact> T>
  T operator()(T x) const {
    return T(1) / (T(1) + exp(-x));
  }
};

struct Relu {
  template <In<Reals> T>
  T operator()(T x) const {
    return select(x <= T(0), T(0), x);
  }
};

using Unary = std::variant<Abs, Neg, Conj, Ceil, Floor, Round, Trunc, Sqrt, Exp, Expm1, Log, Log2,
                           Log10, Log1p, Sin, Cos, Tan, Asin, Acos, Atan, Sinh, Cosh, Tanh, Asinh,
                           Acosh, Atanh, Erf, Sigmoid, Relu, RoundAway, LogGamma, ErfInv, Polygamma,
                           Bessel, ScaledBessel, Exponent>;

/// The value below all others of its type.
template <class T>
inline constexpr T kLowest =
    std::numeric_limits<T>::has_infinity ? -std::numeric_limits<T>::infinity()
                                         : std::numeric_limits<T>::lowest();

struct Add {
  template <class T>
  static constexpr T kIdentity = 0;
  auto operator()(In<Inexact> auto x, auto y) const { return x + y; }
  int64_t operator()(In<Int> auto x, auto y) const { return bits(x) + bits(y); }
};

struct Multiply {
  template <class T>
  static constexpr T kIdentity = 1;
  auto operator()(In<Inexact> auto x, auto y) const { return x * y; }
  int64_t operator()(In<Int> auto x, auto y) const { return bits(x) * bits(y); }
};

/// NaN on either side wins, here and in `Minimum`.
struct Maximum {
  template <class T>
  static constexpr T kIdentity = kLowest<T>;
  auto operator()(In<Reals> auto x, auto y) const { return select(x > y || x != x, x, y); }
};

struct Minimum {
  template <class T>
  static constexpr T kIdentity = std::integral<T> ? std::numeric_limits<T>::max() : -kLowest<T>;
  auto operator()(In<Reals> auto x, auto y) const { return select(x < y || x != x, x, y); }
};

struct LogAddExp {
  template <class T>
  static constexpr T kIdentity = kLowest<T>;
  template <In<Float> T>
  T operator()(T x, T y) const {
    // Two equal infinities have no difference to take.
    return Maximum()(x, y) + log1p(exp(x == y ? T(0) : -abs(x - y)));
  }
};

/// The binary functors that have an identity, and so can reduce and scan.
using Fold = std::variant<Add, Multiply, Maximum, Minimum, LogAddExp>;

struct Subtract {
  auto operator()(In<Inexact> auto x, auto y) const { return x - y; }
  int64_t operator()(In<Int> auto x, auto y) const { return bits(x) - bits(y); }
};

struct Divide {
  auto operator()(In<Inexact> auto x, auto y) const { return x / y; }
};

/// Takes the sign of the divisor, as Python's `%` does.
struct Remainder {
  template <In<Int | Float> T>
  T operator()(T x, T y) const {
    T rest;
    if constexpr (In<T, Int>) {
      check_divisor(y);
      rest = y == -1 ? 0 : x % y;  // The lowest integer would trap.
    } else {
      rest = std::fmod(x, y);
    }
    return rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest;
  }
};

struct FloorDivide {
  int64_t operator()(In<Int> auto x, auto y) const {
    check_divisor(y);
    if (y == -1) return Neg()(x);
    return x / y - (x % y != 0 && (x < 0) != (y < 0));
  }
  template <In<Float> T>
  T operator()(T x, T y) const {
    if (y == 0) return x / y;
    // Flooring x / y would be one too high whenever the quotient rounds up to a whole number.
    const T rest = std::fmod(x, y);
    const T quotient = nearbyint((x - rest) / y) - (rest != 0 && (rest < 0) != (y < 0));
    return quotient == 0 ? std::copysign(T(0), x / y) : quotient;
  }
};

struct Pow {
  auto operator()(In<Float> auto x, auto y) const { return std::pow(x, y); }
  template <In<Complex> T>
  T operator()(T x, T y) const {
    return y == T(0) ? T(1) : x == T(0) && y.real() > 0 ? T(0) : std::pow(x, y);
  }
  /// A negative power is rounded towards zero.
  int64_t operator()(In<Int> auto x, auto y) const {
    if (y < 0) check_divisor(x);
    if (y < 0 && x != 1 && x != -1) return 0;
    uint64_t power = 1;
    for (uint64_t base = x, left = y; left > 0; left /= 2, base *= base) {
      if (left % 2 == 1) power *= base;
    }
    return static_cast<int64_t>(power);
  }
};

struct Gcd {
  int64_t operator()(In<Int> auto x, auto y) const {
    return std::gcd(bits(Abs()(x)), bits(Abs()(y)));
  }
};

/// A negative count shifts every bit out, here and to the right, as one of 64 or more does.
struct ShiftLeft {
  int64_t operator()(In<Int> auto x, auto y) const { return bits(y) < 64 ? bits(x) << y : 0; }
};

struct ShiftRight {
  bool keeps_sign;
  int64_t operator()(In<Int> auto x, auto y) const {
    if (keeps_sign) return x >> (bits(y) < 64 ? y : 63);
    return bits(y) < 64 ? bits(x) >> y : 0;
  }
};

struct IncompleteGamma {
  bool upper;
  template <In<Float> T>
  T operator()(T a, T x) const {
    return special::incomplete_gamma(a, x, upper);
  }
};

// clang-format off
struct CopySign  { auto operator()(In<Float> auto x, auto y) const { return std::copysign(x, y); } };
struct NextAfter { auto operator()(In<Float> auto x, auto y) const { return std::nextafter(x, y); } };
struct Atan2     { auto operator()(In<Float> auto x, auto y) const { return std::atan2(x, y); } };
struct Hypot     { auto operator()(In<Float> auto x, auto y) const { return std::hypot(x, y); } };
struct BitAnd    { auto operator()(In<Int> auto x, auto y) const { return x & y; } };
struct BitOr     { auto operator()(In<Int> auto x, auto y) const { return x | y; } };
struct BitXor    { auto operator()(In<Int> auto x, auto y) const { return x ^ y; } };
struct Equal     { bool operator()(In<Int | Float | Complex> auto x, auto y) const { return x == y; } };
struct NotEqual  { bool operator()(In<Int | Float | Complex> auto x, auto y) const { return x != y; } };
struct Less      { bool operator()(In<Int | Float> auto x, auto y) const { return x < y; } };
struct LessEqual { bool operator()(In<Int | Float> auto x, auto y) const { return x <= y; } };
// clang-format on

using Binary =
    std::variant<Add, Subtract, Multiply, Divide, Remainder, FloorDivide, Pow, Maximum, Minimum,
                 LogAddExp, Atan2, Hypot, BitAnd, BitOr, BitXor, Equal, NotEqual, Less, LessEqual,
                 Gcd, ShiftLeft, ShiftRight, IncompleteGamma, CopySign, NextAfter>;

}  // namespace sampan::fn
