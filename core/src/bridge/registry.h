// The table of ops, generated from their definitions, through which a bridge calls them by number.
#pragma once

#include <span>
#include <string_view>

#include "sampan/value.h"

namespace sampan {

class Arguments;

struct Op {
  std::string_view name;
  /// The names of the parameters, with a space between them.
  std::string_view signature;
  /// Whether it reads or changes state. All other ops are functions of their arguments.
  bool stateful;
  Value (*run)(const Arguments&);

  std::vector<std::string_view> parameters() const;
  /// Checks the arguments and runs the op. An error names this op, whichever step of it failed.
  Value operator()(const Values& arguments) const;
};

std::span<const Op> registry();

}  // namespace sampan
