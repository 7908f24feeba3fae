// The source of Paddle's random numbers on a CPU: a 64-bit Mersenne Twister. It is spelled out,
// because `std::mt19937_64` shows its state only to a stream.
#pragma once

#include <cstdint>

#include "backend/distributions.h"

namespace sampan {

class Twister {
 public:
  /// As `std::mt19937_64(seed)` starts.
  static Twister from_number(uint64_t seed);
  /// As `std::mt19937_64(std::seed_seq{seed})` starts.
  static Twister from_sequence(uint64_t seed);

  uint64_t bits() {
    constexpr uint64_t kLow = (uint64_t{1} << 31) - 1;
    const size_t i = state[1]++ % kWords;
    const uint64_t joined = (word(i) & ~kLow) | (word(i == kWords - 1 ? 0 : i + 1) & kLow);
    uint64_t x = word(i) =
        word(i < 156 ? i + 156 : i - 156) ^ (joined >> 1) ^ (-(joined & 1) & 0xB5026F5AA96619E9U);
    x ^= (x >> 29) & 0x5555555555555555U;
    x ^= (x << 17) & 0x71D67FFFEDA60000U;
    x ^= (x << 37) & 0xFFF7EEE000000000U;
    return x ^ (x >> 43);
  }

  /// The seed, the position of the next word, and the words.
  RandomState state{};

 private:
  static constexpr size_t kWords = 312;

  uint64_t& word(size_t i) { return state[2 + i]; }
};

}  // namespace sampan
