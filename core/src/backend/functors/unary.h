// The functors of one operand.
#pragma once

#include <numbers>
#include <variant>

#include "backend/functors/types.h"
#include "backend/special.h"

namespace sampan::fn {

// clang-format off
struct Abs   { ANYWHERE auto operator()(In<Floats> auto x) const { return abs(x); }
               ANYWHERE int64_t operator()(In<Int> auto x) const { return x < 0 ? -bits(x) : bits(x); } };
struct Neg   { ANYWHERE auto operator()(In<Inexact> auto x) const { return -x; }
               ANYWHERE int64_t operator()(In<Int> auto x) const { return -bits(x); } };
struct Conj  { ANYWHERE auto operator()(In<Complex> auto x) const { return conj(x); } };
// Without SSE4.1, xsimd rounds through integers, which loses the sign of a zero.
struct Ceil  { ANYWHERE auto operator()(In<Floats> auto x) const { return copysign(ceil(x), x); } };
struct Floor { ANYWHERE auto operator()(In<Floats> auto x) const { return copysign(floor(x), x); } };
struct Round { ANYWHERE auto operator()(In<Floats> auto x) const { return nearbyint(x); } };
struct Trunc { ANYWHERE auto operator()(In<Floats> auto x) const { return copysign(trunc(x), x); } };
struct Sqrt  { ANYWHERE auto operator()(In<Inexact> auto x) const { return sqrt(x); } };
struct Exp   { ANYWHERE auto operator()(In<Inexact> auto x) const { return exp(x); } };
struct Log   { ANYWHERE auto operator()(In<Inexact> auto x) const { return log(x); } };
struct Log2  { ANYWHERE auto operator()(In<Float> auto x) const { return log2(x); }
               ANYWHERE auto operator()(In<Complex> auto z) const { return log(z) / double{std::numbers::ln2}; } };
struct Log10 { ANYWHERE auto operator()(In<Float | Complex> auto x) const { return log10(x); } };
struct Sin   { ANYWHERE auto operator()(In<Float | Complex> auto x) const { return sin(x); } };
struct Cos   { ANYWHERE auto operator()(In<Float | Complex> auto x) const { return cos(x); } };
struct Tan   { ANYWHERE auto operator()(In<Float | Complex> auto x) const { return tan(x); } };
struct Asin  { ANYWHERE auto operator()(In<Float | Complex> auto x) const { return asin(x); } };
struct Acos  { ANYWHERE auto operator()(In<Float | Complex> auto x) const { return acos(x); } };
struct Atan  { ANYWHERE auto operator()(In<Float | Complex> auto x) const { return atan(x); } };
struct Sinh  { ANYWHERE auto operator()(In<Float | Complex> auto x) const { return sinh(x); } };
struct Cosh  { ANYWHERE auto operator()(In<Float | Complex> auto x) const { return cosh(x); } };
struct Tanh  { ANYWHERE auto operator()(In<Inexact> auto x) const { return tanh(x); } };
struct Asinh { ANYWHERE auto operator()(In<Float | Complex> auto x) const { return asinh(x); } };
struct Acosh { ANYWHERE auto operator()(In<Float | Complex> auto x) const { return acosh(x); } };
struct Atanh { ANYWHERE auto operator()(In<Float | Complex> auto x) const { return atanh(x); } };

struct RoundAway    { ANYWHERE auto operator()(In<Float> auto x) const { return std::round(x); } };
struct LogGamma     { template <In<Float> T> ANYWHERE T operator()(T x) const { return std::lgamma(double{x}); } };
struct ErfInv       { template <In<Float> T> ANYWHERE T operator()(T x) const { return special::erfinv(x); } };
struct Polygamma    { int order;
                      template <In<Float> T> ANYWHERE T operator()(T x) const { return special::polygamma(x, order); } };
struct Bessel       { int order;
                      template <In<Float> T> ANYWHERE T operator()(T x) const { return special::bessel(order, x); } };
struct ScaledBessel { int order;
                      template <In<Float> T> ANYWHERE T operator()(T x) const { return special::scaled_bessel(order, x); } };
// clang-format on

struct Expm1 {
  ANYWHERE auto operator()(In<Float> auto x) const { return expm1(x); }
  template <In<Complex> T>
  ANYWHERE T operator()(T z) const {
    const auto half_sine = sin(z.imag() / 2);
    return {expm1(z.real()) * cos(z.imag()) - 2 * half_sine * half_sine,
            exp(z.real()) * sin(z.imag())};
  }
};

struct Log1p {
  ANYWHERE auto operator()(In<Float> auto x) const { return log1p(x); }
  template <In<Complex> T>
  ANYWHERE T operator()(T z) const {
    if (abs(z) > 0.5) return log(T(1) + z);
    return {log1p(2 * z.real() + norm(z)) / 2, arg(T(1) + z)};
  }
};

/// The exponent that `frexp` gives.
struct Exponent {
  template <In<Float> T>
  ANYWHERE T operator()(T x) const {
    return x == 0 || !std::isfinite(x) ? 0 : std::logb(x) + 1;
  }
};

/// xsimd's float64 erf is less accurate than the standard library's, so only float32 is batched.
struct Erf {
  template <In<Floats> T>
    requires In<T, Float> || std::same_as<typename T::value_type, float>
  ANYWHERE T operator()(T x) const {
    return erf(x);
  }
};

struct Sigmoid {
  template <In<Inexact> T>
  ANYWHERE T operator()(T x) const {
    return T(1) / (T(1) + exp(-x));
  }
};

struct Relu {
  template <In<Reals> T>
  ANYWHERE T operator()(T x) const {
    return select(x <= T(0), T(0), x);
  }
};

using Unary = std::variant<Abs, Neg, Conj, Ceil, Floor, Round, Trunc, Sqrt, Exp, Expm1, Log, Log2,
                           Log10, Log1p, Sin, Cos, Tan, Asin, Acos, Atan, Sinh, Cosh, Tanh, Asinh,
                           Acosh, Atanh, Erf, Sigmoid, Relu, RoundAway, LogGamma, ErfInv, Polygamma,
                           Bessel, ScaledBessel, Exponent>;

}  // namespace sampan::fn
