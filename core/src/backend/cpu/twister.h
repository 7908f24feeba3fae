// The source of Paddle's random numbers on a CPU: a 64-bit Mersenne Twister, read as libstdc++
// reads it. Other standard libraries turn the same bits into other numbers, so the transforms are
// spelled out. So is the engine, because `std::mt19937_64` shows its state only to a stream.
#pragma once

#include <cmath>
#include <cstdint>
#include <utility>

#include "backend/distributions.h"

namespace sampan {

class Twister {
 public:
  /// As `std::mt19937_64(seed)` starts.
  static Twister from_number(uint64_t seed);
  /// As `std::mt19937_64(std::seed_seq{seed})` starts.
  static Twister from_sequence(uint64_t seed);

  uint64_t bits();

  /// Uniform in [0, bound).
  uint64_t below(uint64_t bound);

  /// Uniform in [0, 1), from one draw.
  template <class T>
  T unit() {
    const T fraction = static_cast<T>(bits()) * T(0x1p-64);
    return fraction < 1 ? fraction : std::nextafter(T(1), T(0));
  }

  /// The seed, the position of the next word, and the words.
  RandomState state{};

 private:
  static constexpr size_t kWords = 312;

  uint64_t& word(size_t i) { return state[2 + i % kWords]; }
};

/// Standard normal numbers by Marsaglia's polar method, which makes two at a time. The second one
/// lasts only as long as this object does.
template <class T>
class Normals {
 public:
  explicit Normals(Twister& engine) : engine_(engine) {}

  T next() {
    if (std::exchange(has_spare_, false)) return spare_;
    T x, y, radius2;
    do {
      x = 2 * engine_.unit<T>() - 1;
      y = 2 * engine_.unit<T>() - 1;
      radius2 = x * x + y * y;
    } while (radius2 > 1 || radius2 == 0);
    const T scale = std::sqrt(-2 * std::log(radius2) / radius2);
    spare_ = x * scale;
    has_spare_ = true;
    return y * scale;
  }

 private:
  Twister& engine_;
  T spare_ = 0;
  bool has_spare_ = false;
};

}  // namespace sampan
