// Window functions for signal processing.
#include <cmath>
#include <numbers>

#include "ops/op.h"

namespace sampan {
namespace {

using std::numbers::pi;
using Numbers = std::vector<double>;

/// The heights at points `t` that are evenly spread from -1 to 1, `half` samples from the middle to
/// either end. `p` has the window's parameters.
using Taper = Tensor (*)(const Tensor& t, double half, const Numbers& p);

Tensor cosine_sum(const Tensor& t, const Numbers& heights) {
  Tensor total = full_like(t, heights[0]);
  for (size_t k = 1; k < heights.size(); ++k) total = total + heights[k] * cos(t * (k * pi));
  return total;
}

Tensor kaiser_taper(const Tensor& t, double /*half*/, const Numbers& p) {
  const Tensor peak = full({}, std::abs(p[0]), DType::Float64), at = peak * sqrt(1 - square(t));
  return i0e(at) / i0e(peak) * exp(at - peak);
}

/// p is the number of nearly level side lobes, their level in decibels, and whether the peak is 1.
Tensor taylor_taper(const Tensor& t, double half, const Numbers& p) {
  const double lobes = p[0], a2 = std::pow(std::acosh(std::pow(10, p[1] / 20)) / pi, 2);
  require(1 <= lobes && lobes <= 1000 && lobes == std::floor(lobes), "get_window",
          "taylor's nbar must be an integer from 1 to 1000, got ", lobes);
  const auto zero = [&](double k) { return a2 + (k - 0.5) * (k - 0.5); };
  Numbers heights{1};
  for (double m = 1; m < lobes; ++m) {
    double height = std::pow(-1, m + 1);
    for (double k = 1; k < lobes; ++k) {
      height *= 1 - m * m * zero(lobes) / (lobes * lobes * zero(k));
      if (k != m) height /= 1 - m * m / (k * k);
    }
    heights.push_back(height);
  }
  const Tensor curve = cosine_sum(t * (half / (half + 0.5)), heights);
  return p[2] != 0 ? curve / cosine_sum(zeros({}, t.dtype()), heights) : curve;
}

struct WindowKind {
  std::string_view name;
  Taper taper;
  /// One for each parameter. The first `required` have no default.
  Numbers defaults;
  size_t required = 0;
};

const WindowKind& window_kind(std::string_view op, std::string_view name) {
  using T = const Tensor&;
  using P = const Numbers&;
  static const WindowKind kinds[] = {
      {"hann", [](T t, double, P) { return cosine_sum(t, {0.5, 0.5}); }},
      {"hamming", [](T t, double, P) { return cosine_sum(t, {0.54, 0.46}); }},
      {"general_hamming", [](T t, double, P p) { return cosine_sum(t, {p[0], 1 - p[0]}); }, {0}, 1},
      {"blackman", [](T t, double, P) { return cosine_sum(t, {0.42, 0.5, 0.08}); }},
      {"nuttall",
       [](T t, double, P) { return cosine_sum(t, {0.3635819, 0.4891775, 0.1365995, 0.0106411}); }},
      {"cosine", [](T t, double half, P) { return cos(t * (pi * half / (2 * half + 1))); }},
      {"bartlett", [](T t, double, P) { return 1 - abs(t); }},
      {"triang", [](T t, double half, P) { return 1 - abs(t) * (half / (std::floor(half) + 1)); }},
      {"bohman",
       [](T t, double, P) { return (1 - abs(t)) * cos(t * pi) + sin((1 - abs(t)) * pi) / pi; }},
      {"gaussian", [](T t, double half, P p) { return exp(square(t * half / p[0]) / -2); }, {0}, 1},
      {"general_gaussian",
       [](T t, double half, P p) { return exp(pow(abs(t * half / p[1]), 2 * p[0]) / -2); },
       {0, 0},
       2},
      {"exponential",
       [](T t, double half, P p) {
         return exp(abs((t + 1) * half - (std::isnan(p[0]) ? half : p[0])) / -p[1]);
       },
       {NAN, 1}},
      {"tukey",
       [](T t, double, P p) {
         if (p[0] <= 0) return ones_like(t);
         return cosine_sum(clip(1 - (1 - abs(t)) / std::min(p[0], 1.0), 0), {0.5, 0.5});
       },
       {0.5}},
      {"kaiser", kaiser_taper, {0}, 1},
      {"taylor", taylor_taper, {4, 30, 1}},
  };
  const auto* found = std::ranges::find(kinds, name, &WindowKind::name);
  require(found != std::end(kinds), op, "there is no window named ", name);
  return *found;
}

/// A periodic window is a symmetric one that is longer by a sample, without that sample.
Tensor sample_window(std::string_view op, int64_t length, bool periodic, DType dtype, Taper taper,
                     const Numbers& p = {}) {
  require(length >= 0, op, "the window's length must not be negative, got ", length);
  require<TypeError>(kind_of(dtype) == Kind::Float, op, "dtype must be a float one, got ", dtype);
  if (length <= 1) return ones({length}, dtype);
  const double half = (static_cast<double>(length) - (periodic ? 0 : 1)) / 2;
  return astype(taper(arange(length, {}, 1, DType::Float64) / half - 1, half, p), dtype);
}

}  // namespace

/// A raised cosine that falls to zero.
/// @op
Tensor hann_window(int64_t window_length, bool periodic /* = true */,
                   DType dtype /* = DType::Float32 */) {
  return get_window("hann", window_length, periodic, dtype);
}

/// A cosine of height `beta`, raised by `alpha`.
/// @op
Tensor hamming_window(int64_t window_length, bool periodic /* = true */, double alpha /* = 0.54 */,
                      double beta /* = 0.46 */, DType dtype /* = DType::Float32 */) {
  const Taper taper = [](const Tensor& t, double, const Numbers& p) { return cosine_sum(t, p); };
  return sample_window("hamming_window", window_length, periodic, dtype, taper, {alpha, beta});
}

/// Blackman's sum of two cosines.
/// @op
Tensor blackman_window(int64_t window_length, bool periodic /* = true */,
                       DType dtype /* = DType::Float32 */) {
  return get_window("blackman", window_length, periodic, dtype);
}

/// A triangle.
/// @op
Tensor bartlett_window(int64_t window_length, bool periodic /* = true */,
                       DType dtype /* = DType::Float32 */) {
  return get_window("bartlett", window_length, periodic, dtype);
}

/// Kaiser's Bessel window, which narrows as `beta` grows.
/// @op
Tensor kaiser_window(int64_t window_length, bool periodic /* = true */, double beta /* = 12.0 */,
                     DType dtype /* = DType::Float32 */) {
  return get_window({"kaiser", beta}, window_length, periodic, dtype);
}

/// The window of a name, or of a list of a name and its parameters. With `fftbins` it is periodic.
/// @op in=audio.functional
Tensor get_window(const Value& window, int64_t win_length, bool fftbins /* = true */,
                  DType dtype /* = DType::Float64 */) {
  const Values given = window.as<Values>() ? *window.as<Values>() : Values(1, window);
  require(!given.empty() && given[0].as<std::string>(), "get_window",
          "window must be a name, or a list that starts with one, got ", describe(window));
  const WindowKind& kind = window_kind("get_window", *given[0].as<std::string>());
  Numbers p = kind.defaults;
  require(kind.required < given.size() && given.size() <= p.size() + 1, "get_window", kind.name,
          " takes from ", kind.required, " to ", p.size(), " parameters, got ", given.size() - 1);
  for (size_t i = 1; i < given.size(); ++i) {
    if (given[i].as<None>() && i > kind.required) continue;
    require(given[i].as<Scalar>() != nullptr, "get_window", "a parameter must be a number, got ",
            describe(given[i]));
    p[i - 1] = given[i].as<Scalar>()->real();
  }
  require(fftbins || kind.name != "exponential" || std::isnan(p[0]), "get_window",
          "a symmetric window cannot have a centre of its own");
  return sample_window("get_window", win_length, fftbins, dtype, kind.taper, p);
}

}  // namespace sampan
