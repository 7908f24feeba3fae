#pragma once

#include <cstdint>

namespace sampan {

/// How much of a lane an op needs in order.
struct Ordering {
  enum Goal : uint8_t {
    /// All of it, with equal elements as they came.
    Stable,
    /// All of it.
    Whole,
    /// The first `k`.
    Leaders,
    /// The `k`th, with the lower ones before it in any order.
    Boundary,
  };

  Goal goal = Whole;
  int64_t k = 0;
};

}  // namespace sampan
