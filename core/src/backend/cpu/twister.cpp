#include "backend/cpu/twister.h"

#include <random>

namespace sampan {

Twister Twister::from_number(uint64_t seed) {
  Twister engine;
  engine.state[0] = engine.word(0) = seed;
  for (size_t i = 1; i < kWords; ++i) {
    const uint64_t last = engine.word(i - 1);
    engine.word(i) = 6364136223846793005U * (last ^ (last >> 62)) + i;
  }
  return engine;
}

Twister Twister::from_sequence(uint64_t seed) {
  std::array<uint32_t, 2 * kWords> halves;
  std::seed_seq{seed}.generate(halves.begin(), halves.end());
  Twister engine;
  engine.state[0] = seed;
  for (size_t i = 0; i < kWords; ++i) {
    engine.word(i) = uint64_t{halves[2 * i + 1]} << 32 | halves[2 * i];
  }
  return engine;
}

uint64_t Twister::bits() {
  constexpr uint64_t kLow = (uint64_t{1} << 31) - 1;
  const size_t i = state[1]++ % kWords;
  const uint64_t joined = (word(i) & ~kLow) | (word(i + 1) & kLow);
  uint64_t x = word(i) = word(i + 156) ^ (joined >> 1) ^ ((joined & 1) * 0xB5026F5AA96619E9U);
  x ^= (x >> 29) & 0x5555555555555555U;
  x ^= (x << 17) & 0x71D67FFFEDA60000U;
  x ^= (x << 37) & 0xFFF7EEE000000000U;
  return x ^ (x >> 43);
}

}  // namespace sampan
