#pragma once

#include <cstdint>

#include "backend/anywhere.h"

namespace sampan::nv {

/// Philox4x32-10, from Salmon and others, "Parallel Random Numbers: As Easy as 1, 2, 3". It
/// scrambles a counter, so each element of a tensor has a stream of its own, with no state to keep.
class Philox {
 public:
  ANYWHERE Philox(uint64_t seed, uint64_t stream, uint64_t block = 0)
      : seed_(seed), stream_(stream), block_(block) {}

  ANYWHERE uint64_t bits() {
    has_spare_ = !has_spare_;
    if (!has_spare_) return spare_;
    uint32_t a = stream_, b = stream_ >> 32, c = block_, d = block_ >> 32;
    uint32_t low_key = seed_, high_key = seed_ >> 32;
    for (int round = 0; round < 10; ++round, low_key += 0x9E3779B9, high_key += 0xBB67AE85) {
      const uint64_t first = uint64_t{0xD2511F53} * a, second = uint64_t{0xCD9E8D57} * c;
      a = (second >> 32) ^ b ^ low_key, b = second;
      c = (first >> 32) ^ d ^ high_key, d = first;
    }
    ++block_;
    spare_ = uint64_t{c} << 32 | d;
    return uint64_t{a} << 32 | b;
  }

 private:
  uint64_t seed_, stream_, block_, spare_ = 0;
  bool has_spare_ = false;
};

}  // namespace sampan::nv
