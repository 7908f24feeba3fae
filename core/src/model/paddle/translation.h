// Turns the ops of a Paddle program into nodes, by the formulas in rules.cpp.
#pragma once

#include <span>

#include "model/graph.h"

namespace sampan::model::paddle {

/// The opset whose operators the formulas name.
inline constexpr int64_t kOpset = 21;

/// A tensor of the program, or a list of them. One with no names is left out.
struct Variable {
  /// Throws ValueError unless it is one tensor.
  const std::string& one_name() const;

  Names names;
  DType dtype = DType::Float32;
  /// Of one tensor.
  Shape shape;
  /// Its elements, if they are integers that the program spells out.
  std::optional<Ints> known;
  bool is_trainable = false;
  /// Within how many blocks it is defined. That is 0 for a weight.
  int depth = 0;
  /// Whether a branch may have written to it.
  bool is_stale = false;
};

struct Operation {
  /// Null if there is none. Otherwise it now counts as applied.
  const Attribute* take(const std::string& attribute);
  const Variable& input(size_t position) const;
  /// As a condition spells it: an attribute, `#i` for the known elements of an input, or `$i` for
  /// how many tensors it has. What is missing or unknown is "?".
  std::string spell(const std::string& key);
  /// For a value that it adds to the graph.
  std::string new_name();

  std::string name;
  /// How many ops come before it.
  int64_t position;
  std::vector<Variable> inputs, outputs;
  std::map<std::string, Attribute> attributes;
  Names applied;
  int64_t values = 0;
};

struct Rule {
  /// The ops that it is for, with spaces between.
  const char* ops;
  /// Words such as `mode=all|none`, all of which must hold. A key alone has no effect on the
  /// result.
  const char* conditions;
  /// Gives the first of the op's `outputs`: see translation.cpp.
  const char* formula;
  /// Makes a formula in its place, which is empty if there is none.
  std::string (*compose)(Operation&) = nullptr;
  size_t outputs = 1;
};

std::span<const Rule> rules();

/// Adds the nodes for `op` by the first rule that fits, or else adds to `unsupported`.
void translate(Operation& op, Graph& graph, Names& unsupported);

}  // namespace sampan::model::paddle
