// Turns the runs of a program into a graph, in which each value is written only once.
#pragma once

#include "export/sizes.h"
#include "model/graph.h"

namespace sampan::tracing {

using Name = std::string;
using model::Names;
using Attributes = std::map<std::string, model::Attribute>;

inline constexpr int64_t kOpset = 18;

class Builder {
 public:
  /// Unless `is_standard`, a call that has no rule becomes a node of Sampan's domain.
  Builder(const Program& program, bool is_standard);
  model::Model build();

  /// The value that a stand-in's variable now has.
  Name name_of(const Tensor& like);
  bool is_fixed(const Tensor& like, int64_t axis) const;
  bool is_view(const Tensor& like) const { return trace_.variables[variable_of(like)].base >= 0; }
  /// Of a tensor that the program had before it ran.
  Tensor elements_of(const Tensor& like) const {
    return trace_.variables[variable_of(like)].elements;
  }
  /// Adds a node, and gives its outputs.
  Names add(model::Node node, size_t outputs);

 private:
  struct State {
    /// Empty until a constant is needed.
    Name name;
    Tensor constant;
    /// Of a root, how many writes it has had. Of a view, how many of those it has seen.
    int64_t writes = 0;
  };

  void take_step(int64_t number);
  /// The first of `given` is a part of the step's arguments, and the rest that part in later runs.
  Value keep_open(const std::vector<const Value*>& given, int64_t step);
  Tensor compute(const std::vector<double>& values, int64_t step);
  Names lower_step(const Step& step, const Values& arguments);
  Name view_again(int64_t view, const Tensor& base);
  void write(int64_t variable, const Name& name);
  /// A stand-in for a value that is no variable of the program.
  Tensor define(const Name& name, const Shape& shape, DType dtype, Ints open = {});
  model::Port port(const Name& name, int64_t variable) const;

  const Program& program_;
  bool is_standard_;
  Runs runs_;
  Trace& trace_;
  std::vector<State> states_;
  model::Graph graph_;
  /// The op at hand, after which new values are named.
  std::string_view op_;
};

}  // namespace sampan::tracing
