#pragma once

#include <string_view>
#include <vector>

#include "sampan/shape.h"

namespace sampan {

/// A label for each axis of each operand and of the result. A letter is its lower-case character,
/// and the axes under `...` are -1, -2 and so on from the right.
struct Equation {
  std::vector<Ints> operands;
  Ints result;
};

/// Reads text such as "...ij,jk->...ik" for operands of these ranks.
Equation parse_equation(std::string_view text, const Ints& ranks);

}  // namespace sampan
