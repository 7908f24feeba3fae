#include <algorithm>

#include "target.h"

namespace sampan {

/// Each term gets an operand of ones that is likely to fit it, so the result counts terms.
void fuzz(std::string_view input) {
  constexpr size_t kMostOperands = 4;
  // Few letters have two elements, and they may occur only so often: "a->aaa…" asks for 2^n.
  const auto is_wide = [](char c) { return std::string_view("abAB").find(c) != std::string::npos; };
  if (std::ranges::count_if(input, is_wide) > 12) return;
  std::vector<Shape> shapes(1);
  for (const char c : input.substr(0, input.find("->"))) {
    if (c == ',' && shapes.size() < kMostOperands) shapes.emplace_back();
    if (c != ',' && c != ' ') shapes.back().push_back(is_wide(c) ? 2 : 1);
  }
  Tensors operands;
  for (const Shape& shape : shapes) operands.push_back(ones(shape));
  const Tensor y = einsum(std::string(input), operands);
  insist(item(min(y)).real() >= 0 && item(max(y)).real() >= 1);
}

}  // namespace sampan
