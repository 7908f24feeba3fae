#include <algorithm>

#include "check.h"
#include "model/rewrite.h"

namespace sampan::model {

void for_each_within(const Node& node, const std::function<void(const Node&)>& visit) {
  visit(node);
  for (const auto& [name, value] : node.attributes) {
    const auto* graph = std::get_if<Subgraph>(&value);
    if (!graph) continue;
    for (const Node& inner : (*graph)->nodes) for_each_within(inner, visit);
    // A subgraph may hand on an outer value as it is.
    for (const Port& output : (*graph)->outputs) visit({"Identity", {output.name}});
  }
}

void prune(Graph& graph) {
  std::map<std::string, int64_t> uses;
  for (const Port& output : graph.outputs) ++uses[output.name];
  const auto is_used = [&](const std::string& name) {
    return !name.empty() && uses.contains(name);
  };
  const std::function<void(const Node&)> count_uses = [&](const Node& node) {
    for (const std::string& name : node.inputs) ++uses[name];
  };
  std::vector<Node> kept;
  for (size_t i = graph.nodes.size(); i-- > 0;) {
    if (std::ranges::none_of(graph.nodes[i].outputs, is_used)) continue;
    for_each_within(graph.nodes[i], count_uses);
    kept.push_back(std::move(graph.nodes[i]));
  }
  std::ranges::reverse(kept);
  graph.nodes = std::move(kept);
  std::erase_if(graph.initializers, [&](const Initializer& each) { return !is_used(each.name); });
}

void cut(Graph& graph, const Names& outputs) {
  require(!outputs.empty(), "cut", "name at least one value");
  std::vector<Port> ports;
  for (const std::string& name : outputs) {
    const auto gives_it = [&](const Node& node) {
      return std::ranges::count(node.outputs, name) > 0;
    };
    require(!name.empty() && std::ranges::any_of(graph.nodes, gives_it), "cut",
            "the model computes no value named \"", name, "\"");
    const auto known = std::ranges::find(graph.outputs, name, &Port::name);
    ports.push_back(known != graph.outputs.end() ? *known : Port{name});
  }
  graph.outputs = std::move(ports);
  prune(graph);
}

}  // namespace sampan::model
