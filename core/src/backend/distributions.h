#pragma once

#include <array>
#include <cstdint>
#include <variant>

#include "backend/view.h"

namespace sampan {
namespace draw {

/// Floats in [low, high). A `seed` other than 0 draws from a new engine, and leaves the shared one.
struct Uniform {
  double low, high;
  int64_t seed = 0;
};
struct Normal {
  double mean, std;
};
/// Integers in [low, high).
struct Integers {
  int64_t low, high;
};
/// The same, as remainders of the engine's bits, which are not quite even.
struct Remainders {
  int64_t low, high;
};
/// The numbers 0 to n - 1 in a random order.
struct Permutation {};

// These take one set of parameters for each element, in dense views of float32 or float64.
struct Poisson {
  View mean;
};
struct Gamma {
  View shape;
};
struct Binomial {
  View trials, probability;
};

/// For each lane of the dense `weights`, a lane of positions in it.
struct Categories {
  View weights;
  bool replacement;
};

}  // namespace draw

using Distribution =
    std::variant<draw::Uniform, draw::Normal, draw::Integers, draw::Remainders, draw::Permutation,
                 draw::Poisson, draw::Gamma, draw::Binomial, draw::Categories>;

/// Calls `body.operator()<T>()` with the float type in which draws for `like` are made.
template <class Body>
void with_precision_of(View like, Body body) {
  like.dtype == DType::Float64 ? body.template operator()<double>()
                               : body.template operator()<float>();
}

/// All that the next draws depend on. The first word is the seed.
using RandomState = std::array<uint64_t, 314>;
/// The last word of a GPU's state: "Philox".
inline constexpr uint64_t kGpuStateMark = 0x5068696C6F78;

}  // namespace sampan
