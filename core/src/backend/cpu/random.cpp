// Paddle's random numbers on a CPU: one Mersenne Twister, read through libstdc++'s distributions.
// Other standard libraries turn the same bits into other numbers, so the transforms are spelled
// out.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <vector>

#include "backend/cpu/convert.h"
#include "backend/cpu/cpu.h"

namespace sampan {
namespace {

std::mt19937_64 seeded(uint64_t seed) {
  std::seed_seq sequence{seed};
  return std::mt19937_64(sequence);
}

std::mt19937_64& engine() {
  static std::mt19937_64 engine = seeded(std::random_device()());
  return engine;
}

/// Uniform in [0, 1), from one draw.
template <class T>
T unit() {
  const T fraction = static_cast<T>(engine()()) * T(0x1p-64);
  return fraction < 1 ? fraction : std::nextafter(T(1), T(0));
}

/// Uniform in [0, bound), by Lemire's method: the high half of a 128-bit product, with rejection.
uint64_t below(uint64_t bound) {
  while (true) {
    const auto product = static_cast<__uint128_t>(engine()()) * bound;
    if (static_cast<uint64_t>(product) >= -bound % bound) return product >> 64;
  }
}

template <class T>
void fill(draw::Uniform range, std::vector<T>& out) {
  const T low = static_cast<T>(range.low), high = static_cast<T>(range.high);
  for (T& x : out) x = unit<T>() * (high - low) + low;
}

/// Marsaglia's polar method, which makes two numbers at a time. An odd one out is dropped.
template <class T>
void fill(draw::Normal normal, std::vector<T>& out) {
  const T mean = static_cast<T>(normal.mean), std = static_cast<T>(normal.std);
  for (size_t i = 0; i < out.size(); i += 2) {
    T x, y, radius2;
    do {
      x = 2 * unit<T>() - 1;
      y = 2 * unit<T>() - 1;
      radius2 = x * x + y * y;
    } while (radius2 > 1 || radius2 == 0);
    const T scale = std::sqrt(-2 * std::log(radius2) / radius2);
    out[i] = y * scale * std + mean;
    if (i + 1 < out.size()) out[i + 1] = x * scale * std + mean;
  }
}

void fill(draw::Integers range, std::vector<int64_t>& out) {
  const uint64_t low = fn::bits(range.low);
  for (int64_t& x : out) x = static_cast<int64_t>(low + below(fn::bits(range.high) - low));
}

/// `std::shuffle`, which takes the places of two neighbours from one draw.
void fill(draw::Permutation /*permutation*/, std::vector<int64_t>& out) {
  std::iota(out.begin(), out.end(), 0);
  size_t i = 1;
  if (!out.empty() && out.size() % 2 == 0) std::swap(out[i++], out[below(2)]);
  for (; i < out.size(); i += 2) {
    const uint64_t places = below(uint64_t{i + 1} * (i + 2));
    std::swap(out[i], out[places / (i + 2)]);
    std::swap(out[i + 1], out[places % (i + 2)]);
  }
}

template <class T, class D>
void fill_as(D distribution, View out) {
  std::vector<T> draws(std::reduce(out.shape.begin(), out.shape.end(), int64_t{1}, fn::Multiply()));
  fill(distribution, draws);
  convert({out.data, out.dtype, size_of(out.dtype)}, Strip::of(draws.data()), std::ssize(draws));
}

}  // namespace

void CpuBackend::seed(uint64_t seed) { engine() = seeded(seed); }

void CpuBackend::random(const Distribution& distribution, View out) {
  std::visit(
      [&](auto chosen) {
        if constexpr (!requires(std::vector<float> floats) { fill(chosen, floats); }) {
          fill_as<int64_t>(chosen, out);
        } else if (out.dtype == DType::Float64) {
          fill_as<double>(chosen, out);
        } else {
          fill_as<float>(chosen, out);
        }
      },
      distribution);
}

}  // namespace sampan
