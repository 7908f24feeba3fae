#include "backend/cpu/twister.h"

#include <random>

namespace sampan {

Twister& Twister::global() {
  static Twister engine = from_sequence(std::random_device()());
  return engine;
}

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

}  // namespace sampan
