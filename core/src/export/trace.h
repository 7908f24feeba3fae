// The record of the op calls that one run of a program makes.
#pragma once

#include <functional>

#include "calls/registry.h"
#include "export/stand_ins.h"
#include "model/spelling.h"
#include "sampan/export.h"

namespace sampan::tracing {

using model::all_digits, model::is_among;

struct Program {
  /// Gives nothing if it fails.
  std::function<std::optional<Tensors>(const Tensors&)> forward;
  std::vector<InputSpec> inputs;
  /// A tensor with several names takes the first.
  std::vector<std::pair<std::string, Tensor>> weights;
  /// Numbers with which it may compare a size.
  Ints likely_sizes;
  /// That of `export_onnx`. It is empty where a language cannot watch what becomes of a size.
  Callback untried;
  /// What its integer inputs hold. 1 is a likely id, mask and length.
  int64_t example_integer = 1;
};

/// What a tensor's elements depend on, at most.
enum class Source : uint8_t { Constants, Weights, Sizes, Inputs };

/// A tensor of the program. In-place ops change its elements, but not its shape.
struct Variable {
  /// A stand-in, which steps hold in its place.
  Tensor like;
  /// For a view, that of its root counts.
  Source source;
  /// The step that made it, and the variable that it is a view of. Either may be -1.
  int64_t step = -1, base = -1;
  bool is_contiguous = true;
  /// Of an input or a weight.
  std::string name;
  /// Of a tensor that was there before, or came from outside the ops.
  Tensor elements;
  /// For each axis, the number of its open size, or -1. Axes that were equal in all runs share one.
  Ints open;
};

struct Step {
  const Op* op;
  std::optional<Dialect> dialect;
  /// These hold stand-ins. A slice is the list {Slice{}, start, stop, step}, so that its bounds
  /// are numbers like any others.
  Values arguments;
  Value result;
  /// Whether the result is an argument whose elements it has replaced.
  bool overwrites = false;
  /// The tensors of the result, if they were the same in every run.
  Tensors constants;
};

struct Trace {
  /// The inputs come first.
  std::vector<Variable> variables;
  std::vector<Step> steps;
  Ints outputs;
  /// The variables whose shapes a host asked for, each after so many steps.
  std::vector<std::pair<int64_t, int64_t>> shape_reads;

  int64_t root(int64_t variable) const;
};

/// Runs the program on inputs of these shapes. Gives nothing if it fails. Throws if it cannot be
/// traced, or if its calls differ from those of `first` in more than their numbers.
std::optional<Trace> run(const Program& program, const std::vector<Shape>& shapes, Trace* first);

/// The same, but nothing is computed from the inputs: ops give stand-ins whose open axes have these
/// `sizes`, or with none those of the first run.
std::optional<Trace> dry_run(const Program& program, const Ints& sizes, Trace& first);

/// Throws `error`, after making that step's call throw it, which shows a host the user's line.
[[noreturn]] void fail_at(const Program& program, Trace& first, int64_t step, const Error& error);

}  // namespace sampan::tracing
