// Operators that run a subgraph.
#include "model/operator.h"

namespace sampan::model {
namespace {

bool holds(const Tensor& condition) { return item(condition).integer() != 0; }

Tensor branched(Step& s) {
  const Graph &then_branch = s.graph("then_branch"), &else_branch = s.graph("else_branch");
  s.more = s.run_graph(holds(s[0]) ? then_branch : else_branch, {});
  return s.take_first();
}

/// What a body gives beyond the values that it carries to its next turn, for each of the turns.
class History {
 public:
  History(Step& s, const Graph& body, size_t carried) : body_(body), carried_(carried) {
    s.expect(carried <= body.outputs.size(), "a body that gives back what it carries");
    turns_.resize(body.outputs.size() - carried);
  }

  /// Takes those from a turn's `results`.
  void take(Tensors& results) {
    for (size_t i = 0; i < turns_.size(); ++i) turns_[i].push_back(results[carried_ + i]);
    results.resize(carried_);
  }

  /// Appends each to `outputs`, with the turns along a new first axis.
  void stack_onto(Tensors& outputs) const {
    for (size_t i = 0; i < turns_.size(); ++i)
      outputs.push_back(turns_[i].empty() ? none_like(body_.outputs[carried_ + i])
                                          : stack(turns_[i]));
  }

 private:
  static Tensor none_like(const Port& port) {
    Shape shape{0};
    for (const Dim& dim : port.shape.value_or(std::vector<Dim>()))
      shape.push_back(std::max<int64_t>(dim.size, 0));
    return zeros(shape, port.dtype.value_or(DType::Float32));
  }

  const Graph& body_;
  size_t carried_;
  std::vector<Tensors> turns_;
};

Tensor looped(Step& s) {
  s.expect(s.has(0) || s.has(1), "a count or a condition, or it would never end");
  const Graph& body = s.graph("body");
  const int64_t most = s.has(0) ? item(s[0]).integer() : INT64_MAX;
  // The condition is carried first.
  Tensors& carried = s.more = {s.has(1) ? s[1] : ones({}, DType::Bool)};
  for (size_t i = 2; i < s.inputs.size(); ++i) carried.push_back(s[i]);
  History history(s, body, carried.size());
  for (int64_t turn = 0; turn < most && holds(carried[0]); ++turn) {
    carried.insert(carried.begin(), full({}, turn, DType::Int64));
    carried = s.run_graph(body, carried);
    history.take(carried);
  }
  s.take_first();
  history.stack_onto(s.more);
  return s.take_first();
}

/// Element `i` of a list, or 0 if the list is left out.
int64_t or_zero(const Ints& list, size_t i) { return i < list.size() ? list[i] : 0; }

Tensor scanned(Step& s) {
  const Graph& body = s.graph("body");
  const int64_t count = s.integer("num_scan_inputs");
  s.expect(0 < count && count <= std::ssize(s.inputs), "inputs to scan");
  const size_t states = s.inputs.size() - count;
  const Ints axes = s.ints("scan_input_axes"), reversed = s.ints("scan_input_directions");
  const Ints out_axes = s.ints("scan_output_axes"), out_reversed = s.ints("scan_output_directions");
  std::vector<Tensors> slices;
  for (size_t i = 0; states + i < s.inputs.size(); ++i) {
    slices.push_back(unbind(s[states + i], or_zero(axes, i)));
    if (or_zero(reversed, i) != 0) std::ranges::reverse(slices[i]);
    s.expect(slices[i].size() == slices[0].size(), "inputs of one length");
  }
  Tensors& carried = s.more = s.inputs;
  carried.resize(states);
  History history(s, body, states);
  for (size_t turn = 0; turn < slices[0].size(); ++turn) {
    for (const Tensors& input : slices) carried.push_back(input[turn]);
    carried = s.run_graph(body, carried);
    history.take(carried);
  }
  history.stack_onto(s.more);
  for (size_t i = 0; states + i < s.more.size(); ++i) {
    Tensor& y = s.more[states + i];
    y = moveaxis(or_zero(out_reversed, i) != 0 ? flip(y, 0) : y, 0, or_zero(out_axes, i));
  }
  return s.take_first();
}

constexpr Operator kControl[] = {
    {"If", "k", "then_branch:g! else_branch:g!", branched, Operator::kAnyNumber},
    {"Loop", "|kkk*", "body:g!", looped, Operator::kAnyNumber},
    {"Scan", "k*",
     "body:g! num_scan_inputs:i! scan_input_axes:I? scan_input_directions:I? scan_output_axes:I? "
     "scan_output_directions:I?",
     scanned, Operator::kAnyNumber, 9},
};

}  // namespace

Operators control_operators() { return kControl; }

}  // namespace sampan::model
