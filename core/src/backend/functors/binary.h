// The functors of two operands.
#pragma once

#include <bit>
#include <limits>
#include <variant>

#include "backend/functors/unary.h"
#include "sampan/error.h"

namespace sampan::fn {

[[noreturn]] inline void refuse_zero_divisor() {
  throw ZeroDivisionError("divide", "integer division by zero");
}

/// A GPU cannot throw, so its kernels look at a functor's `divisor` before they call it.
ANYWHERE inline void check_divisor([[maybe_unused]] int64_t divisor) {
#ifndef __CUDA_ARCH__
  if (divisor == 0) refuse_zero_divisor();
#endif
}

/// The value below all others of its type.
template <class T>
inline constexpr T kLowest =
    std::numeric_limits<T>::has_infinity ? -std::numeric_limits<T>::infinity()
                                         : std::numeric_limits<T>::lowest();

struct Add {
  template <class T>
  static constexpr T kIdentity = 0;
  ANYWHERE auto operator()(In<Inexact> auto x, auto y) const { return x + y; }
  ANYWHERE int64_t operator()(In<Int> auto x, auto y) const { return bits(x) + bits(y); }
};

struct Multiply {
  template <class T>
  static constexpr T kIdentity = 1;
  ANYWHERE auto operator()(In<Floats> auto x, auto y) const { return x * y; }
  /// As in Paddle. The standard's product looks for infinities, and so is not vectorised.
  template <In<Complex> T>
  ANYWHERE T operator()(T x, T y) const {
    return {x.real() * y.real() - x.imag() * y.imag(), x.real() * y.imag() + x.imag() * y.real()};
  }
  ANYWHERE int64_t operator()(In<Int> auto x, auto y) const { return bits(x) * bits(y); }
};

/// NaN on either side wins, here and in `Minimum`.
struct Maximum {
  template <class T>
  static constexpr T kIdentity = kLowest<T>;
  ANYWHERE auto operator()(In<Reals> auto x, auto y) const { return select(x > y || x != x, x, y); }
};

struct Minimum {
  template <class T>
  static constexpr T kIdentity = std::integral<T> ? std::numeric_limits<T>::max() : -kLowest<T>;
  ANYWHERE auto operator()(In<Reals> auto x, auto y) const { return select(x < y || x != x, x, y); }
};

struct LogAddExp {
  template <class T>
  static constexpr T kIdentity = kLowest<T>;
  template <In<Floats> T>
  ANYWHERE T operator()(T x, T y) const {
    // Two equal infinities have no difference to take.
    return Maximum()(x, y) + log1p(exp(select(x == y, T(0), -abs(x - y))));
  }
};

/// The binary functors that have an identity, and so can reduce and scan.
using Fold = std::variant<Add, Multiply, Maximum, Minimum, LogAddExp>;

struct Subtract {
  ANYWHERE auto operator()(In<Inexact> auto x, auto y) const { return x - y; }
  ANYWHERE int64_t operator()(In<Int> auto x, auto y) const { return bits(x) - bits(y); }
};

struct Divide {
  ANYWHERE auto operator()(In<Inexact> auto x, auto y) const { return x / y; }
};

/// `std::fmod`, which is slow. With a short quotient, these steps in float64 are exact for float32.
template <class T>
ANYWHERE T truncated_remainder(T x, T y) {
  if constexpr (std::same_as<T, float>) {
    const double quotient = double{x} / y;
    if (abs(quotient) < 0x1p24 && std::isfinite(y))
      return copysign(static_cast<T>(x - trunc(quotient) * y), x);
  }
  return std::fmod(x, y);
}

/// The quotient of two float32, rounded down. Beyond 2^24, float64 would not tell it exactly.
auto short_quotient(In<Wide> auto x, auto y) {
  const auto quotient = x / y;
  return select(abs(quotient) < 0x1p24 && abs(y) < HUGE_VAL, Floor()(quotient),
                decltype(+x)(special::kNaN));
}

/// Takes the sign of the divisor, as Python's `%` does.
struct Remainder {
  ANYWHERE static int64_t divisor(int64_t /*x*/, int64_t y) { return y; }
  template <In<Int | Float> T>
  ANYWHERE T operator()(T x, T y) const {
    T rest;
    if constexpr (In<T, Int>) {
      check_divisor(y);
      rest = y == -1 ? 0 : x % y;  // The lowest integer would trap.
    } else {
      rest = truncated_remainder(x, y);
    }
    const T choices[] = {rest, static_cast<T>(Add()(rest, y))};  // A branch would be mispredicted.
    return choices[(rest != 0) & ((rest < 0) != (y < 0))];
  }
  auto operator()(In<Wide> auto x, auto y) const {
    const auto rest = x - short_quotient(x, y) * y;
    return select(rest == 0, x * 0.0, rest);
  }
  static constexpr bool kWideIsExact = true;
};

struct FloorDivide {
  ANYWHERE static int64_t divisor(int64_t /*x*/, int64_t y) { return y; }
  ANYWHERE int64_t operator()(In<Int> auto x, auto y) const {
    check_divisor(y);
    if (y == -1) return Neg()(x);
    return x / y - (x % y != 0 && (x < 0) != (y < 0));
  }
  template <In<Float> T>
  ANYWHERE T operator()(T x, T y) const {
    if (y == 0) return x / y;
    // Flooring x / y would be one too high whenever the quotient rounds up to a whole number.
    const T rest = truncated_remainder(x, y);
    const T quotient = nearbyint((x - rest) / y) - ((rest != 0) & ((rest < 0) != (y < 0)));
    return std::copysign(quotient, x / y);
  }
  auto operator()(In<Wide> auto x, auto y) const { return short_quotient(x, y); }
  static constexpr bool kWideIsExact = true;
};

struct Pow {
  ANYWHERE static int64_t divisor(int64_t x, int64_t y) { return y < 0 ? x : 1; }
  ANYWHERE auto operator()(In<Float> auto x, auto y) const { return pow(x, y); }
  ANYWHERE auto operator()(In<Wide> auto x, auto y) const {
    // Without SSE4.1, xsimd takes some large powers for odd ones.
    return all(y == 0.5) ? sqrt(x) : pow(where_else_nan(abs(y) < 0x1p24, x), +y);
  }
  template <In<Complex> T>
  ANYWHERE T operator()(T x, T y) const {
    return y == T(0) ? T(1) : x == T(0) && y.real() > 0 ? T(0) : pow(x, y);
  }
  /// A negative power is rounded towards zero.
  ANYWHERE int64_t operator()(In<Int> auto x, auto y) const {
    check_divisor(divisor(x, y));
    if (y < 0 && x != 1 && x != -1) return 0;
    uint64_t power = 1;
    for (uint64_t base = x, left = y; left > 0; left /= 2, base *= base) {
      if (left % 2 == 1) power *= base;
    }
    return static_cast<int64_t>(power);
  }
};

struct Gcd {
  ANYWHERE int64_t operator()(In<Int> auto x, auto y) const {
    return portable::gcd(bits(Abs()(x)), bits(Abs()(y)));
  }
};

/// A negative count shifts every bit out, here and to the right, as one of 64 or more does.
struct ShiftLeft {
  ANYWHERE int64_t operator()(In<Int> auto x, auto y) const {
    return bits(y) < 64 ? bits(x) << y : 0;
  }
};

struct ShiftRight {
  bool keeps_sign;
  ANYWHERE int64_t operator()(In<Int> auto x, auto y) const {
    if (keeps_sign) return x >> (bits(y) < 64 ? y : 63);
    return bits(y) < 64 ? bits(x) >> y : 0;
  }
};

struct IncompleteGamma {
  bool upper;
  template <In<Float> T>
  ANYWHERE T operator()(T a, T x) const {
    return special::incomplete_gamma(a, x, upper);
  }
};

/// A product in which a shut gate gives zero, even of an infinity.
struct Gate {
  template <In<Floats> T>
  ANYWHERE T operator()(T x, T gate) const {
    return select(gate == T(0), T(0), x * gate);
  }
};

/// The same, where that zero has the sign of `x`.
struct SignedGate {
  template <In<Floats> T>
  ANYWHERE T operator()(T x, T gate) const {
    return select(gate == T(0), copysign(T(0), x), x * gate);
  }
};

struct Prelu {
  template <In<Floats> T>
  ANYWHERE T operator()(T x, T slope) const {
    return select(x > T(0), x, Gate()(x, slope));
  }
};

/// `x` where `signal` is positive, and zero elsewhere.
struct IfPositive {
  template <In<Floats> T>
  ANYWHERE T operator()(T x, T signal) const {
    return select(signal > T(0), x, T(0));
  }
};

struct DivideIfPositive {
  double by;
  template <In<Floats> T>
  ANYWHERE T operator()(T x, T signal) const {
    return IfPositive()(x / T(by), signal);
  }
};

/// `g` times the slope of `Gelu` at `x`.
struct GeluGradient {
  template <In<Floats> T>
    requires std::invocable<Erf, T>
  ANYWHERE T operator()(T g, T x) const {
    const T density = T(std::numbers::inv_sqrtpi / std::numbers::sqrt2) * exp(T(-0.5) * x * x);
    return g * (normal_cdf(x) + Gate()(x, density));
  }
};

/// The same for `Swish`.
struct SwishGradient {
  template <In<Floats> T>
  ANYWHERE T operator()(T g, T x) const {
    const T open = Sigmoid()(x);
    return g * (open + Gate()(x, open * (T(1) - open)));
  }
};

/// The same for `GeluTanh`.
struct GeluTanhGradient {
  template <In<Floats> T>
  ANYWHERE T operator()(T g, T x) const {
    const T scaled = T(GeluTanh::kSlope) * x, bend = T(GeluTanh::kCubic) * x * x;
    const T open = Sigmoid()(scaled * (T(1) + bend));
    return g * (open + Gate()(scaled * (T(1) + T(3) * bend), open * (T(1) - open)));
  }
};

/// `x`, times the slope where `signal` is below `edge`.
struct Leak {
  double slope, edge = 0;
  template <In<Floats> T>
  ANYWHERE T operator()(T x, T signal) const {
    return select(signal < T(edge), Gate()(x, T(slope)), x);
  }
};

/// It starts from the nearer end, so that both ends are exact.
struct Lerp {
  double weight;
  template <In<Floats> T>
  ANYWHERE T operator()(T x, T y) const {
    return abs(weight) < 0.5 ? x + T(weight) * (y - x) : y - (y - x) * (T(1) - T(weight));
  }
};

/// A step of a moving average, which keeps this share of `x`.
struct Blend {
  double kept;
  template <In<Float> T>
  ANYWHERE T operator()(T x, T y) const {
    return x * T(kept) + y * T(1 - kept);
  }
};

struct NextAfter {
  /// The standard function branches on the direction, which cannot be predicted.
  template <In<Float> T>
  ANYWHERE T operator()(T x, T y) const {
    using Bits = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;
    const auto either = [](bool condition, Bits a, Bits b) {
      return b ^ ((a ^ b) & -Bits{condition});
    };
    const Bits from = std::bit_cast<Bits>(x), to = std::bit_cast<Bits>(y), sign = ~(~Bits{0} >> 1);
    const Bits next = either(x == 0, (to & sign) + 1, from + 2 * Bits{(x < y) == (x > 0)} - 1);
    return std::bit_cast<T>(either(x != x, from, either((x == y) | (y != y), to, next)));
  }
};

/// An infinity is close to nothing but itself, though it makes the tolerance infinite.
struct Close {
  double relative, absolute;
  bool nans_are;
  template <In<Int | Float | Complex> T>
  ANYWHERE bool operator()(T x, T y) const {
    using Exact = std::conditional_t<In<T, Complex>, T, double>;
    const double gap = abs(Exact(x) - Exact(y));
    const bool is_near = (gap < special::kInfinity) & (gap <= absolute + relative * abs(Exact(y)));
    return (x == y) | is_near | (nans_are & (x != x) & (y != y));
  }
};

// clang-format off
struct CopySign  { ANYWHERE auto operator()(In<Float> auto x, auto y) const { return std::copysign(x, y); } };
struct Atan2     { ANYWHERE auto operator()(In<Float | Wide> auto x, auto y) const { return atan2(x, y); } };
struct Hypot     { ANYWHERE auto operator()(In<Float | Wide> auto x, auto y) const { return hypot(x, y); } };
struct BitAnd    { ANYWHERE auto operator()(In<Int> auto x, auto y) const { return x & y; } };
struct BitOr     { ANYWHERE auto operator()(In<Int> auto x, auto y) const { return x | y; } };
struct BitXor    { ANYWHERE auto operator()(In<Int> auto x, auto y) const { return x ^ y; } };
struct Equal     { ANYWHERE bool operator()(In<Int | Float | Complex> auto x, auto y) const { return x == y; } };
struct NotEqual  { ANYWHERE bool operator()(In<Int | Float | Complex> auto x, auto y) const { return x != y; } };
struct Less      { ANYWHERE bool operator()(In<Int | Float> auto x, auto y) const { return x < y; } };
struct LessEqual { ANYWHERE bool operator()(In<Int | Float> auto x, auto y) const { return x <= y; } };
// clang-format on

using Binary =
    std::variant<Add, Subtract, Multiply, Divide, Remainder, FloorDivide, Pow, Maximum, Minimum,
                 LogAddExp, Atan2, Hypot, BitAnd, BitOr, BitXor, Equal, NotEqual, Less, LessEqual,
                 Gcd, ShiftLeft, ShiftRight, IncompleteGamma, CopySign, NextAfter, Gate, IfPositive,
                 DivideIfPositive, GeluGradient, GeluTanhGradient, SwishGradient, Leak, SignedGate,
                 Prelu, Lerp, Blend, Close>;

}  // namespace sampan::fn
