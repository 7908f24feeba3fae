// ONNX does not say which stored tensors were learned, so this goes by how each is used.
#include "model/operator.h"
#include "model/rewrite.h"

namespace sampan::model {
namespace {

bool is_float(const Tensor& x) { return kind_of(x.dtype()) == Kind::Float; }

/// Some exporters, such as Paddle2ONNX, store every weight in a Constant node.
void lift_constants(Graph& graph) {
  if (std::ranges::any_of(graph.initializers, is_float, &Initializer::value)) return;
  std::erase_if(graph.nodes, [&](const Node& node) {
    const auto found = node.attributes.find("value");
    if (node.op != "Constant" || found == node.attributes.end() || node.outputs.empty() ||
        node.outputs[0].empty())
      return false;
    const auto& x = std::get<Tensor>(found->second);
    if (!is_float(x) || x.size() <= 1) return false;
    graph.initializers.push_back({node.outputs[0], x});
    return true;
  });
}

}  // namespace

std::vector<Weight> take_weights(Graph& graph) {
  lift_constants(graph);
  // For each value, its `Operator::role` in each node that takes it.
  std::map<std::string, std::string> roles;
  bool is_quantized = false;
  const std::function<void(const Node&)> note_roles = [&](const Node& node) {
    const Operator* op = operator_of(node);
    for (size_t i = 0; i < node.inputs.size(); ++i) roles[node.inputs[i]] += op ? op->role(i) : 'x';
    if (node.op == kQuantizedLinear && node.inputs.size() > 2) roles[node.inputs[2]] += 'b';
    is_quantized |= node.op.ends_with("QuantizeLinear") || node.op.starts_with("QLinear");
  };
  for (const Node& node : graph.nodes) for_each_within(node, note_roles);

  std::vector<Weight> weights;
  for (auto& [name, x, is_buffer] : graph.initializers) {
    const std::string& used_as = roles[name];
    const auto has_role = [&](char role) { return used_as.find(role) != std::string::npos; };
    const bool is_byte = x.dtype() == DType::Int8 || x.dtype() == DType::UInt8;
    if (x.ndim() == 0 || x.size() == 0 || has_role('k') || !(is_float(x) || is_byte)) continue;
    const bool is_parameter = !is_buffer && !is_byte && !is_quantized && !has_role('b');
    weights.push_back({name, std::exchange(x, {}), is_parameter});
  }
  return weights;
}

}  // namespace sampan::model
