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

  uint64_t bits();

  /// The seed, the position of the next word, and the words.
  RandomState state{};

 private:
  static constexpr size_t kWords = 312;

  uint64_t& word(size_t i) { return state[2 + i % kWords]; }
};

}  // namespace sampan
