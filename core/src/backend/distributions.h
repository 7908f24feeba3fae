#pragma once

#include <cstdint>
#include <variant>

namespace sampan {
namespace draw {

/// Floats in [low, high).
struct Uniform {
  double low, high;
};
struct Normal {
  double mean, std;
};
/// Integers in [low, high).
struct Integers {
  int64_t low, high;
};
/// The numbers 0 to n - 1 in a random order.
struct Permutation {};

}  // namespace draw

using Distribution = std::variant<draw::Uniform, draw::Normal, draw::Integers, draw::Permutation>;

}  // namespace sampan
