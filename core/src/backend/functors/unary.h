// The functors of one operand.
#pragma once

#include <numbers>
#include <variant>

#include "backend/functors/types.h"
#include "backend/special.h"

namespace sampan::fn {

// clang-format off
struct Abs   { auto operator()(In<Floats> auto x) const { return abs(x); }
               int64_t operator()(In<Int> auto x) const { return x < 0 ? -bits(x) : bits(x); } };
struct Neg   { auto operator()(In<Inexact> auto x) const { return -x; }
               int64_t operator()(In<Int> auto x) const { return -bits(x); } };
struct Conj  { auto operator()(In<Complex> auto x) const { return std::conj(x); } };
// Without SSE4.1, xsimd rounds through integers, which loses the sign of a zero.
struct Ceil  { auto operator()(In<Floats> auto x) const { return copysign(ceil(x), x); } };
struct Floor { auto operator()(In<Floats> auto x) const { return copysign(floor(x), x); } };
struct Round { auto operator()(In<Floats> auto x) const { return nearbyint(x); } };
struct Trunc { auto operator()(In<Floats> auto x) const { return copysign(trunc(x), x); } };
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

/// xsimd's float64 erf is less accurate than the standard library's, so only float32 is batched.
struct Erf {
  template <In<Floats> T>
    requires In<T, Float> || std::same_as<typename T::value_type, float>
  T operator()(T x) const {
    return erf(x);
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

}  // namespace sampan::fn
