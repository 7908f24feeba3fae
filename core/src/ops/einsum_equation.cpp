#include "ops/einsum_equation.h"

#include <algorithm>
#include <map>
#include <string>

#include "check.h"

namespace sampan {
namespace {

constexpr std::string_view kDots = "...";

bool has_dots(std::string_view term) { return term.find(kDots) != term.npos; }

/// The labels of one term, in which `...` stands for `unnamed` axes.
Ints labels_of(std::string_view term, int64_t unnamed) {
  const size_t dots = term.find(kDots);
  Ints labels;
  for (size_t i = 0; i < term.size(); ++i) {
    if (i == dots) {
      for (int64_t label = -unnamed; label < 0; ++label) labels.push_back(label);
      i += kDots.size() - 1;
      continue;
    }
    const int letter = term[i] | 0x20;
    require<AssertionError>('a' <= letter && letter <= 'z', "einsum",
                            "a term holds only letters and at most one ..., got '", term, "'");
    labels.push_back(letter);
  }
  return labels;
}

}  // namespace

Equation parse_equation(std::string_view text, const Ints& ranks) {
  std::string packed(text);
  std::erase(packed, ' ');
  const size_t arrow = packed.find("->");
  std::string_view left = std::string_view(packed).substr(0, arrow);
  const int64_t terms = std::ranges::count(left, ',') + 1;
  require<AssertionError>(terms == std::ssize(ranks), "einsum", "'", text, "' names ", terms,
                          " operands, got ", ranks.size());

  Equation equation;
  std::map<int64_t, int> uses;
  for (const int64_t rank : ranks) {
    const std::string_view term = left.substr(0, left.find(','));
    left.remove_prefix(std::min(term.size() + 1, left.size()));
    const int64_t unnamed = rank - std::ssize(labels_of(term, 0));
    require<AssertionError>(has_dots(term) ? unnamed >= 0 : unnamed == 0, "einsum", "the term '",
                            term, "' does not fit an operand of ", rank, " axes");
    for (const int64_t label : equation.operands.emplace_back(labels_of(term, unnamed))) {
      ++uses[label];
    }
  }

  if (arrow == packed.npos) {
    for (const auto& [label, count] : uses) {
      if (label < 0 || count == 1) equation.result.push_back(label);
    }
    return equation;
  }
  const std::string_view right = std::string_view(packed).substr(arrow + 2);
  const int64_t unnamed = std::distance(uses.begin(), uses.lower_bound(0));
  require<AssertionError>(unnamed == 0 || has_dots(right), "einsum",
                          "the result needs ... too, got '", text, "'");
  equation.result = labels_of(right, unnamed);
  for (const int64_t label : equation.result) {
    require(uses.contains(label), "einsum", "each label of the result must be on an operand, got '",
            text, "'");
  }
  return equation;
}

}  // namespace sampan
