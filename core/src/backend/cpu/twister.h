// The source of Paddle's random numbers on a CPU: a 64-bit Mersenne Twister. It is spelled out,
// because `std::mt19937_64` shows its state only to a stream.
#pragma once

#include <algorithm>
#include <cstdint>

#include "backend/distributions.h"

namespace sampan {

class Twister {
 public:
  /// As `std::mt19937_64(seed)` starts.
  static Twister from_number(uint64_t seed);
  /// As `std::mt19937_64(std::seed_seq{seed})` starts.
  static Twister from_sequence(uint64_t seed);

  /// The one that draws the program's numbers.
  static Twister& global();

  uint64_t bits() {
    const size_t i = state[1]++ % kWords;
    word(i) = twist(word(i), word(i == kWords - 1 ? 0 : i + 1), word(far_from(i)));
    return temper(word(i));
  }

  /// The same as `n` calls of `bits`, in loops that are vectorised.
  void fill(uint64_t* out, size_t n) {
    for (size_t count = 0; n > 0; out += count, n -= count) {
      const size_t i = state[1] % kWords;
      count = std::min(n, (i < kWords / 2 ? kWords / 2 : kWords - 1) - i);
      uint64_t *own = &word(i), *far = &word(far_from(i));
      for (size_t k = 0; k < count; ++k) own[k] = twist(own[k], own[k + 1], far[k]);
      for (size_t k = 0; k < count; ++k) out[k] = temper(own[k]);
      state[1] += count;
      if (count == 0) out[count++] = bits();
    }
  }

  /// The seed, the position of the next word, and the words.
  RandomState state{};

 private:
  static constexpr size_t kWords = 312;

  static size_t far_from(size_t i) { return i < kWords / 2 ? i + kWords / 2 : i - kWords / 2; }

  static uint64_t twist(uint64_t own, uint64_t next, uint64_t far) {
    constexpr uint64_t kLow = (uint64_t{1} << 31) - 1;
    const uint64_t joined = (own & ~kLow) | (next & kLow);
    return far ^ (joined >> 1) ^ (-(joined & 1) & 0xB5026F5AA96619E9U);
  }

  static uint64_t temper(uint64_t x) {
    x ^= (x >> 29) & 0x5555555555555555U;
    x ^= (x << 17) & 0x71D67FFFEDA60000U;
    x ^= (x << 37) & 0xFFF7EEE000000000U;
    return x ^ (x >> 43);
  }

  uint64_t& word(size_t i) { return state[2 + i]; }
};

}  // namespace sampan
