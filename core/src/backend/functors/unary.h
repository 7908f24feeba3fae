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
// With AVX-512, xsimd negates by subtracting from 0, which never gives -0.
struct Neg   { ANYWHERE auto operator()(In<Float | Complex> auto x) const { return -x; }
               template <In<Simd> T> T operator()(T x) const { return x ^ T(-0.0); }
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
// clang-format on

/// A wide form gives NaN outside its range, which leaves those elements to the scalar form.
auto where_else_nan(auto condition, In<Wide> auto x) {
  return select(condition, +x, decltype(+x)(special::kNaN));
}

struct LogGamma {
  template <In<Float> T>
  ANYWHERE T operator()(T x) const {
    return std::lgamma(double{x});
  }
  auto operator()(In<Wide> auto x) const { return lgamma(where_else_nan(x > 0, x)); }
};

struct ErfInv {
  template <In<Float> T>
  ANYWHERE T operator()(T x) const {
    return special::erfinv(x);
  }
  auto operator()(In<Wide> auto x) const {
    // A polynomial that is fitted to erfinv(x) / x within 1e-12, as t goes from -1 to 1.
    static constexpr double kFit[] = {
        -1.29650950009e-10,    -3.20134948943e-08,     6.46119625274e-08,
        2.10362965683e-07,     -7.93367242331e-07,     1.01207365285e-07,
        4.32788061784e-06,     -9.25915126118e-06,     -5.57865598979e-06,
        6.56132430480e-05,     -1.07606989188e-04,     -1.55427510113e-04,
        9.84117495044e-04,     -1.27429264653e-03,     -3.09009063850e-03,
        1.579996720908249e-02, -2.257690797942042e-02, -5.164321698699400e-02,
        7.248912124985142e-01, 1.623542006464821e+00};
    const auto t = log((1.0 - x) * (1.0 + x)) * (-1.0 / 3) - 1.0;
    decltype(+x) ratio = 0.0;
    for (const double term : kFit) ratio = fma(ratio, t, decltype(+x)(term));
    return where_else_nan(t <= 1, x) * ratio;
  }
};

struct Polygamma {
  int order;
  template <In<Float> T>
  ANYWHERE T operator()(T x) const {
    return special::polygamma(x, order);
  }
  auto operator()(In<Wide> auto x) const {
    return special::polygamma_factor(order) *
           special::hurwitz_zeta(order + 1, where_else_nan(x > 0, x));
  }
};

struct Bessel {
  int order;
  template <In<Float> T>
  ANYWHERE T operator()(T x) const {
    return special::bessel(order, x);
  }
  auto operator()(In<Wide> auto x) const {
    return special::bessel_series(order, where_else_nan(abs(x) < special::kBesselSeriesEnd, x),
                                  1e-12);
  }
};

struct ScaledBessel {
  int order;
  template <In<Float> T>
  ANYWHERE T operator()(T x) const {
    return special::scaled_bessel(order, x);
  }
  auto operator()(In<Wide> auto x) const { return Bessel{order}(x)*exp(-abs(x)); }
};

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

struct Frexp {
  bool gives_exponent;
  template <In<Float> T>
  ANYWHERE T operator()(T x) const {
    int exponent = 0;
    const T mantissa = std::frexp(x, &exponent);
    return !gives_exponent ? mantissa : std::isfinite(x) ? exponent : 0;
  }
};

/// In float64, the cube of a float32 rounds as its power does.
struct Cube {
  template <In<Float> T>
  ANYWHERE T operator()(T x) const {
    return double{x} * x * x;
  }
};

struct Frac {
  ANYWHERE auto operator()(In<Floats> auto x) const { return x - Trunc()(x); }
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

struct Affine {
  double scale, bias;
  Clamp within{-special::kInfinity, special::kInfinity};
  template <In<Floats> T>
  ANYWHERE T operator()(T x) const {
    return within(x * T(scale) + T(bias));
  }
};

struct NanToNum {
  double nan, lowest, largest;
  template <In<Floats> T>
  ANYWHERE T operator()(T x) const {
    const T infinity(special::kInfinity);
    return select(x != x, T(nan),
                  select(x == infinity, T(largest), select(x == -infinity, T(lowest), x)));
  }
};

/// `value` for an `x` that is not above `edge`.
struct Threshold {
  double edge, value;
  template <In<Floats> T>
  ANYWHERE T operator()(T x) const {
    return select(x <= T(edge), T(value), x);
  }
};

/// Zero within `width` of zero. Beyond, `x` moves towards it by `step`.
struct Shrink {
  double width, step;
  template <In<Floats> T>
  ANYWHERE T operator()(T x) const {
    return select(abs(x) < T(width), T(0), x - Clamp{-step, step}(x));
  }
};

struct Huber {
  double delta;
  template <In<Floats> T>
  ANYWHERE T operator()(T x) const {
    const T slope = Clamp{-delta, delta}(x);
    return slope * (x - T(0.5) * slope);
  }
};

struct Softsign {
  template <In<Floats> T>
  ANYWHERE T operator()(T x) const {
    const T finite = Clamp{-1e30, 1e30}(x);
    return finite / (T(1) + abs(finite));
  }
};

/// `scale` times x if that is positive, and times alpha * expm1(x / width) if not.
struct Elu {
  double alpha, width, scale;
  template <In<Floats> T>
  ANYWHERE T operator()(T x) const {
    // xsimd's expm1 loses NaN and the sign of a zero.
    const T inner = x / T(width), bent = select(abs(inner) > T(0), expm1(inner), inner);
    return T(scale) * select(x > T(0), x, T(alpha) * bent);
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

/// By Horner's rule, with the constant term first.
template <class T>
ANYWHERE T polynomial(T x, float constant, auto... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return T(constant);
  } else {
    return mad(polynomial(x, higher...), x, T(constant));
  }
}

/// The chance that a standard normal number is below `x`.
template <In<Floats> T>
  requires std::invocable<Erf, T>
ANYWHERE T normal_cdf(T x) {
  x = x * T(1 / std::numbers::sqrt2);
  if constexpr (std::same_as<T, double>) {
    return 0.5 + 0.5 * erf(x);
  } else {
    // A rational function that is fitted to erf, within 4e-7 of it. It has no branch, and passes 1
    // before its argument is clamped.
    const T z = Clamp{-4.1, 4.1}(x), t = z * z;
    const T above = polynomial(t, 1.1283791F, 0.19040422F, 0.0527484F, 3.7655148e-3F, 2.8487947e-4F,
                               2.050091e-6F);
    const T below =
        polynomial(t, 1.0F, 0.5020741F, 0.11410816F, 0.014969011F, 1.1625091e-3F, 3.8091588e-5F);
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
                 Sigmoid, Relu, RoundAway, LogGamma, ErfInv, Polygamma, Bessel, ScaledBessel, Frexp,
                 Cube, Frac, Clamp, Affine, NanToNum, Threshold, Shrink, Huber, Softsign, Swish,
                 HardSwish, Gelu, GeluTanh, Keep, Sign, Elu>;

}  // namespace sampan::fn
