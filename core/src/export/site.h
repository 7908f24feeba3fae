// A call that is being written as ONNX's operators, and the rules that do so.
#pragma once

#include "export/builder.h"

namespace sampan::tracing {

/// Gives up on a rule. `why` goes on from "there is no ONNX form of OP".
void expect(bool ok, std::string_view why = " with these arguments");

/// In arguments, a number that depends on an open size has become a 0-D tensor.
class Site {
 public:
  Site(Builder& builder, const Step& step, Values arguments, DType dtype);

  /// The argument of this name or its default, and otherwise None.
  Value at(std::string_view parameter) const;
  bool has(std::string_view parameter) const;
  Tensor tensor(std::string_view parameter) const { return at(parameter).tensor(); }
  // These give up on an argument that is not known until the graph runs.
  double real(std::string_view parameter) const;
  int64_t integer(std::string_view parameter) const;
  Ints ints(std::string_view parameter) const;
  /// Empty if there is none.
  std::string text(std::string_view parameter) const;
  /// The argument of this name, counted from the front among so many axes.
  int64_t axis(std::string_view parameter, int64_t rank) const;
  bool has_channels_last() const;

  Name node(const std::string& type, Names inputs, Attributes attributes = {});
  Name cast(const Name& x, DType from, DType to);
  /// A tensor, a number or nested lists of them as a value of `dtype`. None gives no name.
  Name value(const Value& x, DType as);
  /// An int64 vector of numbers, of tensors with at most one axis, and of the names of 0-D values.
  Name vector(const Value& items);
  /// The size of an axis, as a 0-D value.
  Name size(const Tensor& x, int64_t axis);
  /// The sizes of the axes from `start` up to `stop`, as items for `vector`.
  Values sizes(const Tensor& x, int64_t start, int64_t stop);
  /// The numbers from 0 up, in the shape of `x`.
  Name positions(const Name& x);
  /// `x` with `values` at some of those positions.
  Name written(const Name& x, const Name& at, const Name& values);

  /// Adds the nodes of a formula, which formula.cpp describes. In it, $i stands for `bound[i]`.
  Name eval(std::string_view formula, const Names& bound = {});

  Builder& builder;
  const Op& op;
  /// The name of the op, or of that whose in-place form it is.
  std::string_view name;
  const Tensors results;
  /// What a formula casts its arguments and numbers to.
  DType dtype;
  /// What formulas have assigned.
  std::map<std::string, Name> locals;

 private:
  Values arguments_;
};

struct Rule {
  /// The names of the ops that it is for.
  const char* ops;
  /// Words such as "axis=1" or "weight!=" on the arguments. None is empty, a tensor is like "2D",
  /// and a list like "3L". "kind" is bool, int or float, by the site's dtype.
  const char* conditions;
  const char* formula;
  /// For a rule with no formula.
  Names (*write)(Site&) = nullptr;
};

std::span<const Rule> elementwise_rules(), reduction_rules(), shape_rules(), index_rules(),
    spatial_rules(), norm_rules(), sequence_rules(), loaded_rules();

/// The results of a call by the first rule that fits. Throws NotImplementedError if none does.
Names lower(Builder& builder, const Step& step, const Values& arguments);

/// `x` extended by the amounts before and after each axis in turn, in a mode of the op `pad`.
Name padded(Site& site, const Name& x, const Values& amounts, const std::string& mode);

}  // namespace sampan::tracing
