#include "backend/cpu/pytorch_random.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>
#include <utility>
#include <vector>

#include "backend/cpu/convert.h"

namespace sampan::pytorch_random {
namespace {

/// A 32-bit Mersenne Twister, and the normal number that is left from the last pair.
struct Engine {
  static constexpr uint32_t kWords = 624, kFar = 397;

  double spare = 0;
  uint32_t has_spare = 0, position = kWords;
  uint32_t words[kWords];

  explicit Engine(uint32_t seed) {
    for (uint32_t i = 0; i < kWords; seed = 1812433253U * (seed ^ (seed >> 30)) + ++i)
      words[i] = seed;
  }

  void fill(uint32_t* out, size_t n) {
    for (size_t count = 0; n > 0; out += count, n -= count, position += count) {
      if (position >= kWords) twist_all();
      count = std::min<size_t>(n, kWords - position);
      std::transform(words + position, words + position + count, out, [](uint32_t x) {
        x ^= x >> 11;
        x ^= (x << 7) & 0x9D2C5680U;
        x ^= (x << 15) & 0xEFC60000U;
        return x ^ (x >> 18);
      });
    }
  }

 private:
  static uint32_t twist(uint32_t own, uint32_t next, uint32_t far) {
    const uint32_t joined = (own & 0x80000000U) | (next & 0x7FFFFFFFU);
    return far ^ (joined >> 1) ^ (-(joined & 1) & 0x9908B0DFU);
  }

  void twist_all() {
    size_t i = 0;
    for (; i < kWords - kFar; ++i) words[i] = twist(words[i], words[i + 1], words[i + kFar]);
    for (; i < kWords - 1; ++i) words[i] = twist(words[i], words[i + 1], words[i + kFar - kWords]);
    words[i] = twist(words[i], words[0], words[kFar - 1]);
    position = 0;
  }
};

Engine& engine() {
  static Engine engine(std::random_device{}());
  return engine;
}

uint64_t draw_bits(bool is_wide) {
  uint32_t words[2] = {};
  engine().fill(is_wide ? words : words + 1, is_wide ? 2 : 1);
  return uint64_t{words[0]} << 32 | words[1];
}

/// Up to `kChunk` numbers in [0, 1): 53 bits of two words each, or 24 bits of one.
void draw_units(double* out, size_t n, bool is_wide) {
  uint32_t words[2 * kChunk];
  engine().fill(words, is_wide ? 2 * n : n);
  for (size_t i = 0; i < n; ++i) {
    out[i] = is_wide ? (words[2 * i] & 0x1FFFFF) * 0x1p-21 + words[2 * i + 1] * 0x1p-53
                     : (words[i] & 0xFFFFFF) * 0x1p-24;
  }
}

/// Turns two uniform numbers into two normal ones.
void box_muller(double radial, double angular, double& first, double& second) {
  const double radius = std::sqrt(-2 * std::log(1 - radial));
  first = radius * std::cos(2 * std::numbers::pi * angular);
  second = radius * std::sin(2 * std::numbers::pi * angular);
}

void write(View out, int64_t first, Strip from, size_t n) {
  convert(Strip{out.data, out.dtype, size_of(out.dtype)}.from(first), from, n);
}

void fill_uniform(View out, draw::Uniform range) {
  const bool is_wide = out.dtype == DType::Float64;
  const auto low = static_cast<float>(range.low), span = static_cast<float>(range.high) - low;
  double chunk[kChunk];
  for (int64_t first = 0; first < out.size(); first += kChunk) {
    const auto n = static_cast<size_t>(std::min(kChunk, out.size() - first));
    draw_units(chunk, n, is_wide);
    for (size_t i = 0; i < n; ++i)
      chunk[i] = is_wide ? chunk[i] * (range.high - range.low) + range.low : chunk[i] * span + low;
    write(out, first, Strip::of(chunk), n);
  }
}

/// Fewer than a block of numbers are drawn in pairs. More are drawn in blocks, of which the last
/// overlaps the one before it, and starts after a wasted draw for each element that was left over.
void fill_normal(View out, draw::Normal normal) {
  constexpr int64_t kBlock = 16;
  const bool is_wide = out.dtype == DType::Float64;
  const int64_t size = out.size(), n = size < kBlock ? 1 : kBlock;
  double block[kBlock];
  for (int64_t first = 0; first < size; first += n) {
    if (n == kBlock) {
      if (first + n > size) draw_units(block, size - first, is_wide);
      draw_units(block, n, is_wide);
      for (int i = 0; i < n / 2; ++i) box_muller(block[i], block[i + 8], block[i], block[i + 8]);
    } else if (std::exchange(engine().has_spare, !engine().has_spare)) {
      block[0] = engine().spare;
    } else {
      draw_units(block, 2, true);
      box_muller(block[1], block[0], block[0], engine().spare);
    }
    for (int i = 0; i < n; ++i) block[i] = block[i] * normal.std + normal.mean;
    write(out, std::min(first, size - n), Strip::of(block), n);
  }
}

void fill_integers(View out, uint64_t low, uint64_t high) {
  const uint64_t count = high - low;
  // A large range takes two words, unless it is all that int32 can count.
  const bool is_wide = count >= 1 << 28 && (count != 1U << 31 || out.dtype != DType::Int32);
  for (int64_t i = 0; i < out.size(); ++i) {
    auto number = static_cast<int64_t>(low + draw_bits(is_wide) % count);
    write(out, i, Strip::of(&number), 1);
  }
}

void fill_permutation(View out) {
  std::vector<int64_t> order(out.size());
  std::iota(order.begin(), order.end(), 0);
  for (size_t i = 0; i + 1 < order.size(); ++i)
    std::swap(order[i], order[i + draw_bits(false) % (order.size() - i)]);
  write(out, 0, Strip::of(order.data()), order.size());
}

}  // namespace

void seed(uint64_t seed) { engine() = Engine(static_cast<uint32_t>(seed)); }

RandomState state() { return std::bit_cast<RandomState>(engine()); }

void set_state(const RandomState& state) { engine() = std::bit_cast<Engine>(state); }

uint64_t bits() { return draw_bits(true); }

bool fill(const Distribution& distribution, View out) {
  if (const auto* uniform = std::get_if<draw::Uniform>(&distribution)) {
    fill_uniform(out, *uniform);
  } else if (const auto* normal = std::get_if<draw::Normal>(&distribution)) {
    fill_normal(out, *normal);
  } else if (const auto* range = std::get_if<draw::Remainders>(&distribution)) {
    fill_integers(out, range->low, range->high);
  } else if (std::holds_alternative<draw::Permutation>(distribution)) {
    fill_permutation(out);
  } else {
    return false;
  }
  return true;
}

}  // namespace sampan::pytorch_random
