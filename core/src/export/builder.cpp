#include "export/builder.h"

#include <cmath>

#include "backend/backend.h"
#include "backend/cpu/cpu.h"
#include "check.h"
#include "export/site.h"
#include "model/calls.h"
#include "model/rewrite.h"
#include "tensor/impl.h"

namespace sampan::tracing {
namespace {

/// How many of the latest open sizes a number may follow from.
constexpr size_t kRecentSizes = 24;

}  // namespace

Builder::Builder(const Program& program, bool is_standard)
    : program_(program),
      is_standard_(is_standard),
      runs_(run_at_many_sizes(program)),
      trace_(runs_.traces[0]) {
  for (const Variable& variable : trace_.variables) {
    states_.push_back({variable.name, variable.elements});
    if (variable.elements.defined() && !variable.name.empty())
      graph_.initializers.push_back({variable.name, variable.elements});
  }
}

model::Model Builder::build() {
  for (int64_t step = 0; step < std::ssize(trace_.steps); ++step) {
    try {
      const OnBackend host(cpu_backend());
      take_step(step);
    } catch (const Error& error) {
      fail_at(program_, trace_, step, error);
    }
  }
  for (size_t i = 0; i < program_.inputs.size(); ++i)
    graph_.inputs.push_back(port(program_.inputs[i].name, static_cast<int64_t>(i)));
  for (const int64_t output : trace_.outputs) {
    const Name name = sentence({"output_", graph_.outputs.size()});
    add({"Identity", {name_of(trace_.variables[output].like)}, {name}}, 0);
    graph_.outputs.push_back(port(name, output));
  }
  model::prune(graph_);
  return {std::move(graph_), kOpset};
}

model::Port Builder::port(const Name& name, int64_t variable) const {
  const Variable& x = trace_.variables[variable];
  std::vector<model::Dim> dims;
  for (int64_t axis = 0; axis < x.like.ndim(); ++axis) {
    model::Dim& dim = dims.emplace_back(x.open[axis] < 0 ? x.like.shape(axis) : -1);
    // An open size takes the name of the first axis of an input that has it.
    for (size_t i = 0; dim.size < 0 && dim.name.empty() && i < program_.inputs.size(); ++i) {
      const Ints& open = trace_.variables[i].open;
      if (const auto at = std::ranges::find(open, x.open[axis]); at != open.end())
        dim.name = sentence({program_.inputs[i].name, "_axis_", at - open.begin()});
    }
  }
  return {name, x.like.dtype(), dims};
}

Names Builder::add(model::Node node, size_t outputs) {
  expect(node.domain.empty() || !is_standard_, sentence({", which holds Sampan's op ", node.op}));
  for (size_t i = 0; i < outputs; ++i) {
    node.outputs.push_back(sentence({"/", op_, "_", graph_.nodes.size()}));
    if (i > 0) node.outputs.back() += sentence({"_", i});
  }
  return graph_.nodes.emplace_back(std::move(node)).outputs;
}

bool Builder::is_fixed(const Tensor& like, int64_t axis) const {
  return trace_.variables[variable_of(like)].open[resolve_axis("export", axis, like.ndim())] < 0;
}

Tensor Builder::define(const Name& name, const Shape& shape, DType dtype, Ints open) {
  Tensor like = stand_in(shape, dtype);
  like.impl().id = std::ssize(states_);
  states_.push_back({name});
  trace_.variables.push_back({.like = like, .source = Source::Sizes, .open = std::move(open)});
  return like;
}

Name Builder::name_of(const Tensor& like) {
  const int64_t variable = variable_of(like), writes = states_[trace_.root(variable)].writes;
  if (states_[variable].writes != writes) {
    const Tensor base = trace_.variables[trace_.variables[variable].base].like;
    const Name name = view_again(variable, base);
    states_[variable] = {name, {}, writes};
  }
  State& state = states_[variable];
  if (state.name.empty()) state.name = add({"Constant", {}, {}, {{"value", state.constant}}}, 1)[0];
  return state.name;
}

void Builder::take_step(int64_t number) {
  Step& step = trace_.steps[number];
  op_ = step.op->name;
  const Tensors results = tensors_of(step.result);
  const auto is_new = [&](const Tensor& x) {
    return trace_.variables[variable_of(x)].step == number;
  };
  if (!step.overwrites && std::ranges::none_of(results, is_new)) return;

  for (size_t i = 0; i < step.arguments.size(); ++i) {
    std::vector<const Value*> given;
    for (const Trace& trace : runs_.traces) {
      const Values& own = trace.steps[number].arguments;
      given.push_back(&(own.empty() ? step.arguments : own)[i]);
    }
    step.arguments[i] = keep_open(given, number);
  }
  const bool is_constant = !step.constants.empty();
  const Names names = is_constant ? Names(results.size()) : lower_step(step, step.arguments);
  for (size_t i = 0; i < results.size(); ++i) {
    const int64_t variable = variable_of(results[i]);
    const int64_t writes = states_[trace_.root(variable)].writes;
    states_[variable] = {names[i], is_constant ? step.constants[i] : Tensor(), writes};
    if (step.overwrites) write(variable, name_of(results[i]));
  }
}

Value Builder::keep_open(const std::vector<const Value*>& given, int64_t step) {
  if (const auto* items = given[0]->as<Values>()) {
    Values kept;
    for (size_t i = 0; i < items->size(); ++i) {
      std::vector<const Value*> parts = given;
      for (const Value*& part : parts) part = &(*part->as<Values>())[i];
      kept.push_back(keep_open(parts, step));
    }
    return kept;
  }
  if (!given[0]->as<Scalar>() || std::isnan(given[0]->as<Scalar>()->real())) return *given[0];
  std::vector<double> values;
  for (const Value* number : given) values.push_back(number->as<Scalar>()->real());
  const auto changed = std::ranges::find_if(values, [&](double x) { return x != values[0]; });
  return changed == values.end() ? *given[0] : compute(values, step);
}

Tensor Builder::compute(const std::vector<double>& values, int64_t step) {
  // Of the tensors that have a size, the last whose shape the program read is the likeliest source.
  Ints sizes;
  std::vector<std::pair<Tensor, int64_t>> axes;
  const auto consider = [&](int64_t variable) {
    const Variable& x = trace_.variables[variable];
    for (int64_t axis = 0; axis < x.like.ndim() && sizes.size() < kRecentSizes; ++axis) {
      if (x.open[axis] < 0 || std::ranges::count(sizes, x.open[axis]) > 0) continue;
      sizes.push_back(x.open[axis]);
      axes.emplace_back(x.like, axis);
    }
  };
  for (size_t i = trace_.shape_reads.size(); i-- > 0;) {
    if (trace_.shape_reads[i].first <= step) consider(trace_.shape_reads[i].second);
  }
  // C++ reads shapes unseen.
  for (int64_t variable = 0; variable < std::ssize(states_); ++variable) {
    const Variable& x = trace_.variables[variable];
    if (x.step < step && (x.step >= 0 || variable < std::ssize(program_.inputs)))
      consider(variable);
  }

  const std::optional<Explanation> found = explain(values, runs_, sizes);
  require(found.has_value(), "export", "a number that ", op_,
          " takes here changes with an open size or from run to run, and follows no formula that "
          "can be kept. Compute it with tensor ops, from the tensor that the op shape gives");
  const DType dtype = found->is_whole ? DType::Int64 : DType::Float64;
  Site site(*this, trace_.steps[step], {}, dtype);
  Names terms;
  for (const int64_t size : found->sizes) {
    const auto& [x, axis] = axes[std::ranges::find(sizes, size) - sizes.begin()];
    terms.push_back(site.cast(site.size(x, axis), DType::Int64, dtype));
  }
  return define(site.eval(found->formula, terms), {}, dtype);
}

Names Builder::lower_step(const Step& step, const Values& arguments) {
  const Tensors results = tensors_of(step.result);
  Names names;
  try {
    names = lower(*this, step, arguments);
  } catch (const NotImplementedError& error) {
    std::string_view name = step.op->name;
    if (step.op->is_in_place()) name.remove_suffix(1);
    const auto op = std::ranges::find(registry(), name, &Op::name);
    const bool is_callable = op != registry().end() && !op->stateful && name != "index" &&
                             (!step.overwrites || step.op->is_in_place());
    require<NotImplementedError>(
        is_callable && !is_standard_, "export", "there is no ONNX form of ", step.op->name,
        error.reason(), is_callable ? ". jit.save keeps it, in a file that only Sampan runs" : "");
    const model::Node node =
        model::call_node(*op, arguments, [&](const Tensor& x) { return name_of(x); });
    const Tensors all = model::tensors_in(step.result);
    const Names outputs = add(node, all.size());
    for (size_t i = 0; i < all.size(); ++i) {
      if (all[i].defined()) names.push_back(outputs[i]);
    }
  }
  for (size_t i = 0; i < results.size() && step.dialect == Dialect::Paddle2; ++i) {
    // There, a result with no axes gets one.
    if (results[i].shape() == Shape{1})
      names[i] = Site(*this, step, {}, DType::Int64).eval("Reshape($0, [-1])", {names[i]});
  }
  return names;
}

/// The value of a view, if it were taken of `base`.
Name Builder::view_again(int64_t view, const Tensor& base) {
  const Step& step = trace_.steps[trace_.variables[view].step];
  Values arguments = step.arguments;
  arguments[0] = base;
  require<NotImplementedError>(step.op->name != "view_dtype", "export",
                               "a write to what view_dtype shares cannot be exported");
  return lower_step(step, arguments)[view - variable_of(tensors_of(step.result)[0])];
}

/// A write to a view also goes to the positions of its base that the same view of them names.
void Builder::write(int64_t variable, const Name& name) {
  const Variable view = trace_.variables[variable];
  if (view.base < 0) {
    ++states_[variable].writes;
  } else {
    const Variable base = trace_.variables[view.base];
    Site site(*this, trace_.steps[view.step], {}, DType::Int64);
    const Name old = name_of(base.like);
    const Tensor all = define(site.positions(old), base.like.shape(), DType::Int64, base.open);
    write(view.base, site.written(old, view_again(variable, all), name));
  }
  states_[variable].name = name;
  states_[variable].writes = states_[trace_.root(variable)].writes;
}

}  // namespace sampan::tracing
