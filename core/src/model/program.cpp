#include "model/program.h"

#include "calls/arguments.h"
#include "model/calls.h"
#include "places/places.h"

namespace sampan::model {

class Program::Builder {
 public:
  explicit Builder(Program& program)
      : program_(program), unsupported_(program.model_.unsupported) {}

  void build() {
    const Model& model = program_.model_;
    if (model.opset > kNewestOpset) unsupported_.push_back(sentence({"opset ", model.opset}));
    new_place();
    Ints outer;
    add_block(model.graph, outer);
    if (unsupported_.empty()) return;
    std::map<std::string, int64_t> distinct;
    for (const std::string& what : unsupported_) distinct[what];
    std::string all;
    for (const auto& [what, unused] : distinct) all += "; " + what;
    fail<NotImplementedError>(kOp, "the model uses what Sampan lacks: ", all.substr(2));
  }

 private:
  static constexpr std::string_view kOp = "onnx.load";

  int64_t new_place() {
    program_.constants_.emplace_back();
    varies_.push_back(0);
    is_needed_.push_back(0);
    return std::ssize(varies_) - 1;
  }

  int64_t define(const std::string& name) {
    if (name.empty()) return 0;
    require(!scopes_.back().contains(name), kOp, "the value \"", name, "\" is defined twice");
    return scopes_.back()[name] = new_place();
  }

  int64_t look_up(const std::string& name) const {
    for (size_t depth = scopes_.size(); depth-- > 0;) {
      if (const auto found = scopes_[depth].find(name); found != scopes_[depth].end())
        return found->second;
    }
    // A reader leaves out what it cannot translate, and with it the values that that gave.
    if (!program_.model_.unsupported.empty()) return 0;
    fail(kOp, "the value \"", name,
         "\" is used before it is defined: the graph has a cycle, or lacks a node, or its nodes "
         "are out of order");
  }

  /// Adds to `outer` the values that it uses of the graphs around it.
  void add_block(const Graph& graph, Ints& outer) {
    const int64_t first = std::ssize(varies_);
    scopes_.emplace_back();
    Block block{&graph};
    for (const auto& [name, value, is_buffer] : graph.initializers) {
      require(!name.empty(), kOp, "a stored tensor has no name");
      const int64_t place = define(name);
      program_.constants_[place] = value;
      if (!value.defined()) program_.weights_.push_back(place);
      // A subgraph may run again, so its constants stay.
      is_needed_[place] = scopes_.size() > 1;
    }
    for (const Port& port : graph.inputs) {
      block.inputs.push_back(define(port.name));
      varies_[block.inputs.back()] = 1;
    }
    std::vector<Instruction> later;
    for (const Node& node : graph.nodes) {
      Instruction instruction = instruction_for(node);
      const bool is_starter = scopes_.size() == 1 && is_fixed(instruction);
      for (const int64_t place : instruction.outputs) varies_[place] = !is_starter;
      (is_starter ? block.instructions : later).push_back(std::move(instruction));
    }
    program_.starters_ = block.instructions.size();
    for (Instruction& instruction : later) block.instructions.push_back(std::move(instruction));
    for (const Port& port : graph.outputs) block.outputs.push_back(look_up(port.name));
    find_last_uses(block, first, outer);
    scopes_.pop_back();
    program_.blocks_.push_back(std::move(block));
  }

  /// Whether it gives the same for all inputs of the model.
  bool is_fixed(const Instruction& instruction) const {
    const Node& node = *instruction.node;
    const bool is_random = node.op.starts_with("Random") || node.op == "Dropout";
    const bool has_graph = std::ranges::any_of(node.attributes, [](const auto& each) {
      return std::holds_alternative<Subgraph>(each.second);
    });
    // An op of Sampan's may draw random numbers too.
    if (is_random || has_graph || instruction.call) return false;
    return std::ranges::none_of(instruction.inputs,
                                [&](int64_t place) { return place != 0 && varies_[place] != 0; });
  }

  Instruction instruction_for(const Node& node) {
    Instruction instruction{&node, operator_of(node),
                            node.domain == kSampanDomain ? called_op(node) : nullptr};
    if (instruction.op) {
      instruction.settings =
          settings_of(*instruction.op, node, program_.model_.opset, unsupported_);
    } else if (instruction.call) {
      check_call(*instruction.call, node);
    } else {
      unsupported_.push_back(node.domain.empty() ? node.op : node.domain + "." + node.op);
    }
    for (const std::string& name : node.inputs)
      instruction.inputs.push_back(name.empty() ? 0 : look_up(name));
    instruction.reads = instruction.inputs;
    for (const auto& [name, value] : node.attributes) {
      if (const auto* graph = std::get_if<Subgraph>(&value)) add_block(**graph, instruction.reads);
    }
    for (const std::string& name : node.outputs) instruction.outputs.push_back(define(name));
    return instruction;
  }

  void check_call(const Op& op, const Node& node) {
    for (const auto& [name, value] : node.attributes) {
      const auto is_named = [&, &name = name](const Parameter& each) { return name == each.name; };
      if (std::ranges::none_of(op.parameters, is_named))
        unsupported_.push_back(node.op + " with " + name);
    }
    call_arguments(op, node, Tensors(node.inputs.size()));
  }

  /// The block's own values have the places from `first` on.
  void find_last_uses(Block& block, int64_t first, Ints& outer) {
    const auto is_last_use = [&](int64_t place) {
      if (place >= first) return std::exchange(is_needed_[place], 1) == 0;
      outer.push_back(place);
      return false;
    };
    for (const int64_t place : block.outputs) is_last_use(place);
    for (size_t i = block.instructions.size(); i-- > 0;) {
      Instruction& instruction = block.instructions[i];
      for (const Ints* places : {&instruction.outputs, &instruction.reads}) {
        for (const int64_t place : *places) {
          if (is_last_use(place)) instruction.last_uses.push_back(place);
        }
      }
    }
  }

  Program& program_;
  Names unsupported_;
  std::vector<std::map<std::string, int64_t>> scopes_;
  /// Flags for each place: whether it depends on the inputs, and whether a later step uses it.
  Ints varies_, is_needed_;
};

Program::Program(Model model) : model_(std::move(model)) { Builder(*this).build(); }

Program::Frame Program::start(const Tensors& weights) const {
  Frame frame = constants_;
  for (size_t i = 0; i < weights_.size(); ++i) frame[weights_[i]] = weights[i];
  for (Tensor& x : frame) {
    if (gpu_in_use && x.defined()) x = brought(x, default_backend());
  }
  execute(std::span(blocks_.back().instructions).first(starters_), frame);
  return frame;
}

Tensors Program::run(Frame frame, const Tensors& inputs) const {
  return run_block(blocks_.back(), starters_, frame, inputs);
}

Tensors Program::run_block(const Block& block, size_t first, Frame& frame,
                           const Tensors& inputs) const {
  require(inputs.size() == block.inputs.size(), "graph", "the graph takes ", block.inputs.size(),
          " inputs, got ", inputs.size());
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (block.inputs[i] != 0) frame[block.inputs[i]] = inputs[i];
  }
  execute(std::span(block.instructions).subspan(first), frame);
  Tensors outputs;
  for (const int64_t place : block.outputs) outputs.push_back(frame[place]);
  return outputs;
}

void Program::execute(std::span<const Instruction> instructions, Frame& frame) const {
  for (const Instruction& instruction : instructions) {
    const Node& node = *instruction.node;
    try {
      Tensors results = compute(instruction, frame);
      for (size_t i = 0; i < instruction.outputs.size(); ++i) {
        if (instruction.outputs[i] == 0) continue;
        require(i < results.size() && results[i].defined(), node.op, "it has no output ", i);
        frame[instruction.outputs[i]] = std::move(results[i]);
      }
    } catch (const Error& error) {
      const std::string& name =
          node.name.empty() && !node.outputs.empty() ? node.outputs[0] : node.name;
      if (error.is_deferred) throw;
      throw Error(error.kind(), sentence({node.op, " \"", name, "\""}), error.reason());
    }
    for (const int64_t place : instruction.last_uses) frame[place] = {};
  }
}

Tensors Program::compute(const Instruction& instruction, Frame& frame) const {
  const Step::RunGraph run_graph = [&](const Graph& graph, const Tensors& inputs) {
    return run_block(*std::ranges::find(blocks_, &graph, &Block::graph), 0, frame, inputs);
  };
  Step step(*instruction.node, instruction.settings, model_.opset, run_graph);
  for (const int64_t place : instruction.inputs) step.inputs.push_back(frame[place]);
  if (const Op* op = instruction.call) {
    const Values arguments = call_arguments(*op, *instruction.node, step.inputs);
    return tensors_in(op->run(Arguments(*op, arguments)));
  }
  Tensor first = instruction.op->run(step);
  step.expect_all_read();
  if (const Activation* activation = instruction.node->activation)
    first = activation->apply(step, first);
  step.more.insert(step.more.begin(), std::move(first));
  return std::move(step.more);
}

}  // namespace sampan::model
