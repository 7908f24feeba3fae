#include "export/trace.h"

#include <cstring>
#include <map>
#include <set>

#include "backend/cpu/cpu.h"
#include "calls/call.h"
#include "ops/op.h"
#include "sampan/grad_mode.h"

namespace sampan::tracing {
namespace {

/// The ops on state that neither read nor write elements, or only print them.
constexpr std::string_view kHarmless =
    "shape_of element_type element_size is_floating_point is_integer is_complex is_contiguous "
    "result_type place_name stop_gradient set_stop_gradient is_leaf grad_fn_name retain_grads "
    "add_hook detach_ tensor_id node_number node_owners to_string open_axes";
constexpr std::string_view kReaders = "item tolist readable data_ptr";
constexpr std::string_view kSizes = "shape numel rank";
constexpr std::string_view kSizedByValues =
    "nonzero masked_select unique unique_consecutive bincount nms matrix_nms generate_proposals "
    "distribute_fpn_proposals";

constexpr char kBranches[] =
    "the calls differ from one run to the next. A branch, a loop or the length of a list depends "
    "on an open size or on state. Give that axis a size, or write this with tensor ops";

Tensor copy_on_cpu(const Tensor& x) {
  // Such a tensor cannot change, and may be the handle of a loaded model.
  if (is_read_only(x) && is_contiguous(x)) return x;
  Tensor copy = allocate("export", x.shape(), x.dtype(), cpu_backend());
  copy_elements(copy, x);
  return copy;
}

bool same_elements(const Tensor& copy, const Tensor& x) {
  if (copy.shape() != x.shape() || copy.dtype() != x.dtype()) return false;
  const size_t bytes = x.size() * size_of(x.dtype());
  return bytes == 0 || std::memcmp(view_of(copy).data, view_of(copy_on_cpu(x)).data, bytes) == 0;
}

class Tracer final : public Observer {
 public:
  Tracer(const Program& program, Trace* first, const Ints* dry_sizes = nullptr, int64_t stop = -1)
      : program_(program), first_(first), dry_sizes_(dry_sizes), stop_(stop) {}

  std::optional<Trace> run(const Tensors& inputs) {
    for (size_t i = 0; i < inputs.size(); ++i)
      add(inputs[i], Source::Inputs).name = program_.inputs[i].name;
    const NoGrad no_grad;
    const std::optional<Tensors> outputs = program_.forward(inputs);
    // The program may have caught it.
    if (!refusal_.empty()) fail("export", refusal_);
    if (!outputs) return {};
    for (const Tensor& output : *outputs) trace_.outputs.push_back(find(output));
    return std::move(trace_);
  }

  std::optional<Trace> run_dry() {
    Tensors inputs;
    for (size_t i = 0; i < program_.inputs.size(); ++i)
      inputs.push_back(resized(first_->variables[i]));
    return run(inputs);
  }

  Value observe(const Call& observed) override {
    // Older observers, such as the notebook's, have no use for these runs.
    const Call call{observed.op, observed.arguments, observed.dialect};
    if (call.op.stateful && call.op.name != "run_model") return inspect(call);
    return call.op.name == "broadcast_shape" ? call.proceed() : record(call);
  }

 private:
  [[noreturn]] void refuse(const std::string& reason) {
    if (refusal_.empty()) refusal_ = reason;
    fail("export", refusal_);
  }

  Source& source_of(int64_t variable) { return trace_.variables[trace_.root(variable)].source; }
  Source source_of(const Tensor& like) { return source_of(variable_of(like)); }

  Variable& add(const Tensor& x, Source source) {
    const Tensor like = stand_in(x.shape(), x.dtype());
    like.impl().id = known_[x.weak_impl()] = std::ssize(trace_.variables);
    return trace_.variables.emplace_back(like, source, -1, -1, is_contiguous(x));
  }

  /// The variable for `x`. A tensor that no step has made is a weight or a constant.
  int64_t find(const Tensor& x) {
    if (const auto found = known_.find(x.weak_impl()); found != known_.end()) return found->second;
    const int64_t number = std::ssize(trace_.variables);
    Variable& added = add(x, Source::Constants);
    for (const auto& [name, weight] : program_.weights) {
      if (&weight.impl() != &x.impl() || !added.name.empty()) continue;
      added.source = Source::Weights, added.name = name, added.elements = x;
    }
    if (!first_) {
      if (added.name.empty()) added.elements = copy_on_cpu(x);
      return number;
    }
    if (number >= std::ssize(first_->variables)) refuse(kBranches);
    const Variable& before = first_->variables[number];
    if (!before.elements.defined() || before.name != added.name) refuse(kBranches);
    if (added.name.empty() && !same_elements(before.elements, x)) {
      refuse(
          "a tensor that was made outside of tensor ops, as from an array, differs from one run to "
          "the next. Make it with tensor ops, such as arange");
    }
    return number;
  }

  /// A call of an op on state makes no step.
  Value inspect(const Call& call) {
    const std::string_view op = call.op.name;
    if (is_among(op, "detach to_place record_custom")) {
      const Value& given = call.arguments[op == "record_custom" ? 2 : 0];
      const Value result = dry_sizes_ && op == "to_place" ? given : call.proceed();
      const Tensors from = tensors_of(given), to = tensors_of(result);
      for (size_t i = 0; i < to.size(); ++i) {
        if (known_.contains(from[i].weak_impl()) || is_weight(from[i]))
          known_[to[i].weak_impl()] = find(from[i]);
      }
      return result;
    }
    for (const Tensor& x : tensors_of(call.arguments)) {
      const auto found = known_.find(x.weak_impl());
      if (found == known_.end()) continue;
      const int64_t variable = found->second;
      if (op == "shape_of") trace_.shape_reads.emplace_back(trace_.steps.size(), variable);
      if (dry_sizes_ && op == "is_contiguous") return first_->variables[variable].is_contiguous;
      if (dry_sizes_ && !dry_sizes_->empty() && op == "open_axes") {
        const Ints& open = first_->variables[variable].open;
        return Values(open.begin(), open.end());
      }
      if (is_among(op, kHarmless)) continue;
      if (!is_among(op, kReaders)) {
        if (source_of(variable) > Source::Weights || trace_.variables[variable].step >= 0)
          refuse(sentence({op, " reads or changes state, which a graph does not have"}));
      } else if (source_of(variable) == Source::Inputs || is_pretended(variable)) {
        refuse(
            "this reads the value of a tensor that depends on the inputs, and a graph would keep "
            "only one outcome. Write it with tensor ops, such as where");
      }
    }
    return call.proceed();
  }

  bool is_weight(const Tensor& x) const {
    return std::ranges::any_of(
        program_.weights, [&](const auto& named) { return &named.second.impl() == &x.impl(); });
  }

  Value record(const Call& call) {
    const int64_t number = std::ssize(trace_.steps);
    if (number == stop_ || !refusal_.empty()) refuse("stopped");
    Step step{&call.op, call.dialect};
    Source source = Source::Constants;
    step.arguments = *map_tensors(call.arguments, [&](const Tensor& x) {
                        const int64_t variable = find(x);
                        source = std::max(source, source_of(variable));
                        return trace_.variables[variable].like;
                      }).as<Values>();
    if (is_among(call.op.name, "index assign_index_") && step.arguments.size() > 1) {
      Values parts;
      spell_out(step.arguments[1], parts);
      step.arguments[1] = std::move(parts);
    }
    if (is_among(call.op.name, kSizes) && !tensors_of(step.arguments).empty()) {
      source = std::min(source, Source::Sizes);
      trace_.shape_reads.emplace_back(number, variable_of(tensors_of(step.arguments)[0]));
    }
    if (is_sized_by_values(step, source)) {
      refuse(
          sentence({"the size of what ", call.op.name,
                    " gives here depends on the values of the inputs, and cannot be kept open"}));
    }

    Step* before = nullptr;
    if (first_) {
      if (number >= std::ssize(first_->steps)) refuse(kBranches);
      before = &first_->steps[number];
      const Likeness likeness = compare(step.arguments, before->arguments);
      if (before->op != step.op || likeness == Likeness::Different) refuse(kBranches);
      if (likeness == Likeness::OtherNumbers) source = std::max(source, Source::Sizes);
    }
    const Value result = perform(call, step, before, source);
    if (before && compare(step.result, before->result) != Likeness::Same) refuse(kBranches);

    const Tensors made = tensors_of(result);
    if (!before && source == Source::Constants) {
      for (const Tensor& x : made) step.constants.push_back(copy_on_cpu(x));
    }
    for (size_t i = 0; before && i < before->constants.size(); ++i) {
      if (source != Source::Constants || !same_elements(before->constants[i], made[i]))
        before->constants.clear();
    }
    trace_.steps.push_back(std::move(step));
    return call.op.is_in_place() ? Value() : result;
  }

  bool is_sized_by_values(const Step& step, Source source) {
    if (source != Source::Inputs) return false;
    const std::string_view op = step.op->name;
    for (size_t i = 0; i < std::min(step.arguments.size(), step.op->parameters.size()); ++i) {
      const auto& [name, type, unused] = step.op->parameters[i];
      const Value& argument = step.arguments[i];
      const bool is_size =
          type == Type::Int || type == Type::Ints || is_among(op, "arange range") ||
          is_among(name, "size output_size repeats num_or_sections chunks maxlen padding");
      for (const Tensor& x : tensors_of(argument)) {
        if (source_of(x) == Source::Inputs &&
            (is_size || (op == "index" && i == 1 && x.dtype() == DType::Bool)))
          return true;
      }
    }
    if (!is_among(op, "one_hot sequence_mask")) return is_among(op, kSizedByValues);
    const Value size = step.arguments.size() > 1 ? step.arguments[1] : Value();
    return size.as<Scalar>() ? size.as<Scalar>()->real() < 0 : !size.as<Tensor>();
  }

  /// Makes the call, and notes its result in `step`. The result of an in-place op is its target.
  Value perform(const Call& call, Step& step, const Step* before, Source source) {
    const Tensors given = tensors_of(call.arguments);
    if (call.op.is_in_place() && !given.empty()) check_writable(given[0]);
    std::vector<std::pair<std::shared_ptr<Storage>, uint64_t>> storages;
    for (const Tensor& x : given)
      storages.emplace_back(x.impl().storage, x.impl().storage->version);

    const bool pretends = dry_sizes_ && !can_compute(step, *before, source);
    Value result = pretends ? pretend(call, *before, given) : call.proceed();
    if (call.op.is_in_place()) result = given[0];

    bool writes = false;
    for (size_t i = 0; i < given.size(); ++i) {
      if (given[i].impl().storage != storages[i].first && !call.op.is_in_place())
        refuse(sentence({call.op.name, " gives an argument another shape or dtype here"}));
      if (storages[i].first->version == storages[i].second) continue;
      writes = true;
      step.overwrites |= result.as<Tensor>() && &result.tensor().impl() == &given[i].impl();
    }
    if (writes && !step.overwrites)
      refuse(sentence({call.op.name, " changes its arguments here, as it does in training"}));
    // The first run decides what is written, copied or viewed, since that can vary with the sizes.
    if (before) step.overwrites = before->overwrites;
    if (step.overwrites) {
      check_writable(result.tensor());
      Source& held = source_of(find(result.tensor()));
      held = std::max(held, source);
    }

    const int64_t viewed = given.empty() ? -1 : find(given[0]);
    const Tensors expected = before ? tensors_of(before->result) : Tensors();
    step.result = map_tensors(result, [&](const Tensor& x) {
      const int64_t next = std::ssize(trace_.variables);
      const bool is_rebound = call.op.is_in_place() && !step.overwrites;
      const bool is_old = expected.size() == 1 ? variable_of(expected[0]) < next
                                               : !is_rebound && known_.contains(x.weak_impl());
      if (is_old) {
        if (before) known_.emplace(x.weak_impl(), variable_of(expected[0]));
        return trace_.variables[find(x)].like;
      }
      Variable& added = add(x, source);
      added.step = std::ssize(trace_.steps);
      if (!before) {
        if (viewed >= 0 && x.impl().storage == storages[0].first) added.base = viewed;
        return added.like;
      }
      if (next >= std::ssize(first_->variables)) refuse(kBranches);
      const Variable& same = first_->variables[next];
      if (same.like.ndim() != x.ndim() || same.like.dtype() != x.dtype()) refuse(kBranches);
      added.base = same.base;
      return added.like;
    });
    for (const Tensor& like : tensors_of(step.result)) {
      if (pretends)
        pretended_.insert(step.overwrites ? trace_.root(variable_of(like)) : variable_of(like));
    }
    return result;
  }

  bool is_pretended(int64_t variable) const {
    return pretended_.contains(variable) || pretended_.contains(trace_.root(variable));
  }

  /// A dry run does compute with a few sizes, since a program may read them: `x[:shape(x)[0]]`.
  bool can_compute(const Step& step, const Step& before, Source source) const {
    if (source != Source::Sizes || is_among(step.op->name, kSizes)) return source != Source::Inputs;
    for (const Tensor& like : tensors_of(before.result)) {
      const Ints& open = first_->variables[variable_of(like)].open;
      if (like.size() > kMaxRank || open != Ints(open.size(), -1)) return false;
    }
    return std::ranges::none_of(tensors_of(step.arguments), [&](const Tensor& like) {
      return is_pretended(variable_of(like));
    });
  }

  void check_writable(const Tensor& x) {
    const Variable& root = trace_.variables[trace_.root(find(x))];
    if (root.elements.defined() && !root.name.empty())
      refuse(sentence({"this changes ", root.name, ", but a graph keeps no state between runs"}));
  }

  Value pretend(const Call& call, const Step& before, const Tensors& given) {
    return map_tensors(before.result, [&](const Tensor& like) {
      for (const Tensor& x : given) {
        if (find(x) == variable_of(like)) return x;
      }
      const Tensor made = resized(first_->variables[variable_of(like)]);
      if (call.op.is_in_place()) given[0].impl() = made.impl();
      return made;
    });
  }

  Tensor resized(const Variable& variable) const {
    Shape shape = variable.like.shape();
    for (size_t axis = 0; axis < variable.open.size() && !dry_sizes_->empty(); ++axis) {
      if (variable.open[axis] >= 0) shape[axis] = (*dry_sizes_)[variable.open[axis]];
    }
    check_shape("export", shape);
    return stand_in(shape, variable.like.dtype());
  }

  const Program& program_;
  Trace* first_;
  const Ints* dry_sizes_;
  int64_t stop_;
  Trace trace_;
  std::map<std::weak_ptr<TensorImpl>, int64_t, std::owner_less<>> known_;
  /// The variables that have no elements in this dry run.
  std::set<int64_t> pretended_;
  std::string refusal_;
};

/// Floats lie in (0, 1) and vary with the `seed`.
Tensor example(const Shape& shape, DType dtype, int64_t integer, bool seed) {
  if (!is_inexact(dtype)) return full(shape, integer, dtype);
  const Tensor steps = astype(arange(count(shape)), DType::Float64) + (seed ? 1 : 2);
  return astype(reshape_exactly(sin(steps * steps) * 0.4 + 0.5, shape), dtype);
}

std::optional<Trace> checked(const Program& program, std::optional<Trace> trace, Trace* first) {
  if (trace && first &&
      (trace->steps.size() < first->steps.size() || trace->outputs != first->outputs)) {
    const int64_t step = std::min(std::ssize(trace->steps), std::ssize(first->steps) - 1);
    fail_at(program, *first, step, ValueError("export", kBranches));
  }
  return trace;
}

}  // namespace

int64_t Trace::root(int64_t variable) const {
  while (variables[variable].base >= 0) variable = variables[variable].base;
  return variable;
}

std::optional<Trace> run(const Program& program, const std::vector<Shape>& shapes, Trace* first) {
  Tensors inputs;
  for (size_t i = 0; i < shapes.size(); ++i)
    inputs.push_back(
        example(shapes[i], program.inputs[i].dtype, program.example_integer, first == nullptr));
  std::optional<Trace> trace = Tracer(program, first).run(inputs);
  return checked(program, std::move(trace), first);
}

std::optional<Trace> dry_run(const Program& program, const Ints& sizes, Trace& first) {
  std::optional<Trace> trace = Tracer(program, &first, &sizes).run_dry();
  return checked(program, std::move(trace), &first);
}

void fail_at(const Program& program, Trace& first, int64_t step, const Error& error) {
  const Ints sizes;
  try {
    Tracer(program, &first, &sizes, step).run_dry();
  } catch (const ValueError&) {  // NOLINT(bugprone-empty-catch): that is the stop.
  }
  if (error.kind() == ErrorKind::Value) fail("export", error.reason());
  fail<NotImplementedError>("export", error.reason());
}

}  // namespace sampan::tracing
