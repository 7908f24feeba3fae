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
struct Log2  { ANYWHERE auto operator()(In<Float | Wide> auto x) const { return log2(x); }
               ANYWHERE auto operator()(In<Complex> auto z) const { return log(z) / double{std::numbers::ln2}; } };
struct Log10 { ANYWHERE auto operator()(In<Float | Wide | Complex> auto x) const { return log10(x); } };
struct Sin   { ANYWHERE auto operator()(In<Float | Wide | Complex> auto x) const { return sin(x); } };
struct Cos   { ANYWHERE auto operator()(In<Float | Wide | Complex> auto x) const { return cos(x); } };
struct Tan   { ANYWHERE auto operator()(In<Float | Wide | Complex> auto x) const { return tan(x); } };
struct Asin  { ANYWHERE auto operator()(In<Float | Wide | Complex> auto x) const { return asin(x); } };
struct Acos  { ANYWHERE auto operator()(In<Float | Wide | Complex> auto x) const { return acos(x); } };
struct Atan  { ANYWHERE auto operator()(In<Float | Wide | Complex> auto x) const { return atan(x); } };
struct Sinh  { ANYWHERE auto operator()(In<Float | Wide | Complex> auto x) const { return sinh(x); } };
struct Cosh  { ANYWHERE auto operator()(In<Float | Wide | Complex> auto x) const { return cosh(x); } };
struct Tanh  { ANYWHERE auto operator()(In<Inexact> auto x) const { return tanh(x); } };
struct Asinh { ANYWHERE auto operator()(In<Float | Wide | Complex> auto x) const { return asinh(x); } };
struct Acosh { ANYWHERE auto operator()(In<Float | Wide | Complex> auto x) const { return acosh(x); } };
struct Atanh { ANYWHERE auto operator()(In<Float | Wide | Complex> auto x) const { return atanh(x); } };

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
  ANYWHERE auto operator()(In<Float | Wide> auto x) const { return expm1(x); }
  template <In<Complex> T>
  ANYWHERE T operator()(T z) const {
    const auto half_sine = sin(z.imag() / 2);
    return {expm1(z.real()) * cos(z.imag()) - 2 * half_sine * half_sine,
            exp(z.real()) * sin(z.imag())};
  }
};

struct Log1p {
  ANYWHERE auto operator()(In<Float | Wide> auto x) const { return log1p(x); }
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

struct Sign {
  template <In<Reals> T>
  ANYWHERE T operator()(T x) const {
    return select(x > T(0), T(1), select(x < T(0), T(-1), select(x == x, T(0), x)));
  }
};

struct Relu {
  template <In<Reals> T>
  ANYWHERE T operator()(T x) const {
    return select(x <= T(0), T(0), x);
  }
};

/// NaN passes through.
struct Clamp {
  double low, high;
  template <In<Floats> T>
  ANYWHERE T operator()(T x) const {
    return select(x < T(low), T(low), select(x > T(high), T(high), x));
  }
};

/// Every gate is 0 long before this. As a lower bound on its factor, it turns -inf * 0 into -0.
inline constexpr double kGateIsShut = -1e30;

/// `x` times a gate that opens from 0 to 1.
template <class T>
ANYWHERE T through(T x, T gate) {
  return select(x < T(kGateIsShut), T(kGateIsShut), x) * gate;
}

struct Swish {
  template <In<Floats> T>
  ANYWHERE T operator()(T x) const {
    return through(x, Sigmoid()(x));
  }
};

struct HardSwish {
  template <In<Floats> T>
  ANYWHERE T operator()(T x) const {
    return through(x, Clamp{0, 6}(x + T(3)) / T(6));
  }
};

/// The chance that a standard normal number is below `x`.
template <In<Floats> T>
  requires std::invocable<Erf, T>
ANYWHERE T normal_cdf(T x) {
  x = x * T(1 / std::numbers::sqrt2);
  if constexpr (std::same_as<T, double>) {
    return 0.5 + 0.5 * erf(x);
  } else {
    // A rational function that is fitted to erf, within 4e-7 of it. It has no branch.
    const T z = Clamp{-3.92, 3.92}(x), t = z * z;
    const T above =
        ((((T(2.050091e-6F) * t + T(2.8487947e-4F)) * t + T(3.7655148e-3F)) * t + T(0.0527484F)) *
             t +
         T(0.19040422F)) *
            t +
        T(1.1283791F);
    const T below =
        ((((T(3.8091588e-5F) * t + T(1.1625091e-3F)) * t + T(0.014969011F)) * t + T(0.11410816F)) *
             t +
         T(0.5020741F)) *
            t +
        T(1);
    return T(0.5) + T(0.5) * Clamp{-1, 1}(z * above / below);
  }
}

struct Gelu {
  template <In<Floats> T>
    requires std::invocable<Erf, T>
  ANYWHERE T operator()(T x) const {
    return through(x, normal_cdf(x));
  }
};

/// (1 + tanh(u)) / 2 is sigmoid(2u), which does not cancel for negative u.
struct GeluTanh {
  static constexpr double kSlope = 2 * std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
  static constexpr double kCubic = 0.044715;
  template <In<Floats> T>
  ANYWHERE T operator()(T x) const {
    return through(x, Sigmoid()(T(kSlope) * x * (T(1) + T(kCubic) * x * x)));
  }
};

/// `scale` for a uniform draw that is at least `p`, and otherwise 0.
struct Keep {
  double p, scale;
  template <In<Floats> T>
  ANYWHERE T operator()(T unit) const {
    return select(unit < T(p), T(0), T(scale));
  }
};

using Unary =
    std::variant<Abs, Neg, Conj, Ceil, Floor, Round, Trunc, Sqrt, Exp, Expm1, Log, Log2, Log10,
                 Log1p, Sin, Cos, Tan, Asin, Acos, Atan, Sinh, Cosh, Tanh, Asinh, Acosh, Atanh, Erf,
                 Sigmoid, Relu, RoundAway, LogGamma, ErfInv, Polygamma, Bessel, ScaledBessel,
                 Exponent, Clamp, Swish, HardSwish, Gelu, GeluTanh, Keep, Sign>;

}  // namespace sampan::fn
