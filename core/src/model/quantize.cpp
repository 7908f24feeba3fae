#include "model/calls.h"
#include "model/operator.h"
#include "model/rewrite.h"

namespace sampan::model {
namespace {

/// Whether the node gives x times w, plus a bias if it has one.
bool is_linear(const Node& node) {
  const auto is_plain = [](const auto& attribute) {
    const auto& [name, value] = attribute;
    if (const auto* factor = std::get_if<double>(&value)) return *factor == 1;
    return name == "transB" || std::get<int64_t>(value) == 0;
  };
  return node.domain.empty() && is_among(node.op, "MatMul Gemm") &&
         std::ranges::all_of(node.attributes, is_plain);
}

}  // namespace

bool quantize(Graph& graph, int64_t bits) {
  const size_t stored = graph.initializers.size();
  const auto find = [&](const std::string& name) {
    return std::ranges::find(graph.initializers, name, &Initializer::name);
  };
  for (Node& node : graph.nodes) {
    if (!is_linear(node)) continue;
    const auto weight = find(node.inputs[1]);
    if (weight == graph.initializers.end() || weight->value.ndim() != 2 ||
        !is_floating_point(weight->value))
      continue;
    const auto flag = node.attributes.find("transB");
    const bool is_turned = flag != node.attributes.end() && std::get<int64_t>(flag->second) != 0;
    const std::string name = weight->name + (is_turned ? ".T" : "");
    Names inputs{node.inputs[0], name + ".quantized", name + ".scales"};
    if (find(inputs[1]) == graph.initializers.end()) {
      const auto [integers, scales] =
          quantize_weight(is_turned ? matrix_transpose(weight->value) : weight->value, bits);
      graph.initializers.push_back({inputs[1], integers});
      graph.initializers.push_back({inputs[2], scales});
    }
    if (node.inputs.size() > 2 && !node.inputs[2].empty()) inputs.push_back(node.inputs[2]);
    node = call_node(kQuantizedLinear, std::move(inputs), node.outputs);
  }
  const bool has_changed = graph.initializers.size() > stored;
  prune(graph);
  return has_changed;
}

}  // namespace sampan::model
