// One draw from each distribution, given an engine whose `bits()` are 64 random ones. Each takes
// from the engine exactly what Paddle takes on a CPU, and rounds where it rounds. Standard
// libraries differ in that, so libstdc++'s steps are spelled out. The parameters must be finite and
// not negative.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

#include "backend/anywhere.h"

namespace sampan::variate {

/// Uniform in [0, 1), from the bits of one draw.
template <class T>
ANYWHERE T unit_from(uint64_t bits) {
  // An unsigned conversion branches on the top bit. With the dropped bit kept as a sticky one, the
  // signed conversion of a half rounds alike.
  const uint64_t halves = bits >> 55 != 0;
  const T number = static_cast<T>(static_cast<int64_t>(bits >> halves | (bits & 1)));
  const T fraction = number * static_cast<T>(static_cast<int32_t>(halves) + 1) * T(0x1p-64);
  constexpr T kHighest = 1 - std::numeric_limits<T>::epsilon() / 2;
  return fraction < kHighest ? fraction : kHighest;
}

template <class T, class Engine>
ANYWHERE T unit(Engine& engine) {
  return unit_from<T>(engine.bits());
}

/// Uniform in [0, bound), by Lemire's method: the high half of a 128-bit product. A draw that is
/// rejected gives `bound`.
ANYWHERE inline uint64_t try_below(uint64_t bits, uint64_t bound) {
  const auto product = static_cast<__uint128_t>(bits) * bound;
  const auto low = static_cast<uint64_t>(product);
  return low >= bound || low >= -bound % bound ? product >> 64 : bound;
}

template <class Engine>
ANYWHERE uint64_t below(Engine& engine, uint64_t bound) {
  while (true) {
    if (const uint64_t number = try_below(engine.bits(), bound); number != bound) return number;
  }
}

/// A point in the square around the unit circle. One inside the circle gives two normal numbers.
template <class T>
struct PolarPoint {
  T x, y;

  ANYWHERE static T coordinate(uint64_t bits) { return 2 * unit_from<T>(bits) - 1; }
  ANYWHERE T radius2() const { return x * x + y * y; }
  ANYWHERE bool is_inside() const {
    const T squares = radius2();
    return (squares <= 1) & (squares != 0);
  }
  ANYWHERE T scale() const { return std::sqrt(-2 * std::log(radius2()) / radius2()); }
};

/// Standard normal numbers by Marsaglia's polar method, which makes two at a time. The second one
/// lasts only as long as this object does.
template <class T, class Engine>
class Normals {
 public:
  ANYWHERE explicit Normals(Engine& engine) : engine_(engine) {}

  ANYWHERE T next() {
    has_spare_ = !has_spare_;
    if (!has_spare_) return spare_;
    PolarPoint<T> point;
    do {
      point.x = point.coordinate(engine_.bits());
      point.y = point.coordinate(engine_.bits());
    } while (!point.is_inside());
    const T scale = point.scale();
    spare_ = point.x * scale;
    return point.y * scale;
  }

 private:
  Engine& engine_;
  T spare_ = 0;
  bool has_spare_ = false;
};

/// Knuth's product of uniform numbers for a small mean. For a large one, the rejection method of
/// Devroye, "Non-Uniform Random Variate Generation", X.3, with its errata.
template <class Engine>
ANYWHERE double poisson(Engine& engine, double mean) {
  if (mean < 12) {
    const double least = std::exp(-mean);
    int count = 0;
    for (double product = unit<double>(engine); product > least; product *= unit<double>(engine))
      ++count;
    return count;
  }
  constexpr double kPi = std::numbers::pi;
  const double mode = std::floor(mean);
  const double reach =
      std::round(std::clamp(std::sqrt(2 * mode * std::log(128 * mode / kPi)), 6.0, mode));
  const double width = 2 * mode + reach;
  // The hat has five parts: half a bell on each side, three single points, and a tail. These are
  // the running sums of their areas.
  const double left = std::sqrt(mode * kPi / 2);
  const double right = left + std::sqrt(width * kPi / 4) * std::exp(1 / width);
  const double points = right + 2 + std::exp(1.0 / 78);
  const double area = points + 2 * width * std::exp(-reach / width * (1 + reach / 2)) / reach;

  Normals<double, Engine> normals(engine);
  while (true) {
    const double part = area * unit<double>(engine), slack = -std::log(1 - unit<double>(engine));
    double offset, log_hat;
    if (part <= left) {
      const double z = normals.next();
      offset = std::floor(-std::abs(z) * std::sqrt(mode) - 1);
      log_hat = -z * z / 2;
      if (offset < -mode) continue;
    } else if (part <= right) {
      const double y = 1 + std::abs(normals.next()) * std::sqrt(width / 2);
      offset = std::ceil(y);
      log_hat = y * (2 - y) / width;
      if (offset > reach) continue;
    } else if (part <= points) {
      offset = std::min(std::ceil(part - right) - 2, 1.0);
      log_hat = offset == 1 ? 1.0 / 78 : 0;
    } else {
      const double y = reach - std::log(1 - unit<double>(engine)) * 2 * width / reach;
      offset = std::ceil(y);
      log_hat = -reach / width * (1 + y / 2);
    }
    const double log_mass =
        offset * std::log(mean) + std::lgamma(mode + 1) - std::lgamma(mode + offset + 1);
    if (log_hat - slack <= log_mass) return mode + offset;
  }
}

/// Marsaglia and Tsang, "A Simple Method for Generating Gamma Variables". It never gives 0.
template <class T, class Engine>
ANYWHERE T gamma(Engine& engine, T shape) {
  constexpr T kLeast = std::numeric_limits<T>::min();
  if (shape == 0) return kLeast;
  const T boost = shape < 1 ? std::pow(1 - unit<T>(engine), 1 / shape) : 1;
  const T d = (shape < 1 ? shape + 1 : shape) - 1.0F / 3, c = 1 / std::sqrt(9 * d);
  while (true) {
    const T z = Normals<T, Engine>(engine).next(), root = 1 + c * z;
    if (root <= 0) continue;
    const T v = root * root * root, u = 1 - unit<T>(engine), z2 = z * z;
    if (u < 1 - 0.0331F * z2 * z2 || std::log(u) < z2 / 2 + d * (1 - v + std::log(v))) {
      return std::max(boost * d * v, kLeast);
    }
  }
}

/// Counts geometric waiting times where few successes are expected. Otherwise Hörmann's BTRS, from
/// "The Generation of Binomial Random Variates".
template <class T, class Engine>
ANYWHERE int64_t rare_successes(Engine& engine, T n, T p) {
  if (n == 0 || p == 0) return 0;
  if (n * p < 10) {
    const auto wait = [&] { return std::ceil(std::log(unit<T>(engine)) / std::log1p(-p)); };
    int64_t successes = 0;
    for (T trials = wait(); trials <= n; trials += wait()) ++successes;
    return successes;
  }
  const T spread = std::sqrt(n * p * (1 - p)), mode = std::floor((n + 1) * p);
  const T b = 1.15 + 2.53 * spread, a = -0.0873 + 0.0248 * b + 0.01 * p, centre = n * p + 0.5;
  const T squeeze = 0.92 - 4.2 / b, height = (2.83 + 5.1 / b) * spread;
  const auto log_mass = [&](double k) {
    return k * std::log(p / (1.0 - p)) - std::lgamma(k + 1) - std::lgamma(n - k + 1);
  };
  while (true) {
    const T u = unit<T>(engine) - T(0.5), v = unit<T>(engine), edge = T(0.5) - std::abs(u);
    const T k = std::floor((2 * a / edge + b) * u + centre);
    if (k < 0 || k > n) continue;
    if ((edge >= 0.07 && v <= squeeze) ||
        std::log(v * height / (a / (edge * edge) + b)) <= log_mass(k) - log_mass(mode)) {
      return static_cast<int64_t>(k);
    }
  }
}

template <class T, class Engine>
ANYWHERE int64_t binomial(Engine& engine, T n, T p) {
  const int64_t rare = rare_successes(engine, n, p > 0.5 ? 1 - p : p);
  return p > 0.5 ? static_cast<int64_t>(n) - rare : rare;
}

}  // namespace sampan::variate
