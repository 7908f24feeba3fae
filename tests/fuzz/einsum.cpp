#include <algorithm>

#include "target.h"

namespace sampan {

/// Each term gets an operand of ones that is likely to fit it, so the result counts terms.
void fuzz(std::string_view input) {
  constexpr size_t kMostOperands = 4;
  std::vector<Shape> shapes(1);
  for (const char c : input.substr(0, input.find("->"))) {
    if (c == ',' && shapes.size() < kMostOperands) shapes.emplace_back();
    // Few letters have more than one element, so that no equation is much work.
    if (c != ',' && c != ' ') shapes.back().push_back(std::clamp('d' - (c | 0x20), 1, 2));
  }
  Tensors operands;
  for (const Shape& shape : shapes) {
    if (std::ranges::count(shape, 2) > 6) return;
    operands.push_back(ones(shape));
  }
  const Tensor y = einsum(std::string(input), operands);
  insist(item(min(y)).real() >= 0 && item(max(y)).real() >= 1);
}

}  // namespace sampan
