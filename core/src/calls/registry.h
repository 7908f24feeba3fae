// The schema of each op, generated from its definition. A bridge calls an op by its place here.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "calls/dialect.h"
#include "sampan/value.h"

namespace sampan {

class Arguments;

/// What a parameter takes or a result is. One that is optional may also be None.
enum class Type : uint8_t {
  Tensor,
  /// A list of tensors, or one.
  Tensors,
  /// A tensor or a number.
  Operand,
  /// Nested data, or the parts of an index, which may hold tensors.
  Any,
  // A tensor that is given for one of these is only read for its numbers.
  Scalar,
  Float,
  Int,
  Bool,
  Floats,
  Ints,
  DType,
  Text,
  Function,
};

struct Parameter {
  const char* name;
  Type type;
  /// The default, if it is one number or a text. A bool is 0 or 1.
  const char* default_value = nullptr;

  bool holds_tensors() const { return type <= Type::Any; }
};

struct Op {
  std::string_view name;
  std::span<const Parameter> parameters;
  /// An op that works in place has none.
  std::span<const Type> results;
  /// Whether it reads or changes state. All other ops are functions of their arguments.
  bool stateful;
  /// Checks the arguments and computes.
  Value (*run)(const Arguments&);

  /// By Paddle's convention, a name that ends in `_` changes its first tensor.
  bool is_in_place() const { return name.ends_with('_'); }
  /// Makes a `Call`. An error names this op, whichever step of it failed.
  Value operator()(const Values& arguments, std::optional<Dialect> dialect = {}) const;
};

std::span<const Op> registry();

}  // namespace sampan
