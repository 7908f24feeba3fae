// Keeps axes open. Sizes are plain numbers in a program, so it runs at many, and each number that
// differs among its calls is explained by the sizes of its tensors.
#pragma once

#include "export/trace.h"

namespace sampan::tracing {

/// Runs of one program, whose calls differ only in their numbers.
struct Runs {
  /// The first has the `open` sizes of its variables. The first `real` are not dry. The others keep
  /// only those arguments of a step that differ from the first's.
  std::vector<Trace> traces;
  size_t real = 0;
  /// For each open size, its value in each run.
  std::vector<Ints> sizes;
};

/// Throws if the program cannot run at several sizes of each open axis, or branches on one.
Runs run_at_many_sizes(const Program& program);

struct Explanation {
  /// A formula in which $i stands for `sizes[i]`. It computes in int64 if `is_whole`.
  std::string formula;
  Ints sizes;
  bool is_whole = true;
};

/// How a number with these values in the runs follows from some of the open sizes `among`.
std::optional<Explanation> explain(const std::vector<double>& values, const Runs& runs,
                                   const Ints& among);

}  // namespace sampan::tracing
