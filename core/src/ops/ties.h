// The order in which Paddle 3.3 leaves equal elements. It is whatever the unstable algorithms of
// GCC's library produce, and programs print it, so this takes the same steps on every platform.
#pragma once

#include "sampan/shape.h"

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

/// The positions that put each run of `length` of the `keys` in that order.
Ints unstable_order(const Ints& keys, int64_t length, Ordering ordering);

}  // namespace sampan
