// A loaded model within the traced one, such as its backbone: its nodes are copied in.
#include "model/loaded.h"

#include "export/site.h"
#include "ops/op.h"

namespace sampan::tracing {
namespace {

/// Adds a node of an older opset in the form that it has in `kOpset`.
void add_upgraded(Site& site, model::Node node, int64_t opset) {
  const auto take = [&](const char* name) { return node.attributes.extract(name); };
  if (node.op.starts_with("Reduce") || is_among(node.op, "Squeeze Unsqueeze Split")) {
    if (const auto moved = take(node.op == "Split" ? "split" : "axes")) {
      const Ints& numbers = std::get<Ints>(moved.mapped());
      node.inputs.push_back(site.vector(Values(numbers.begin(), numbers.end())));
    }
    if (node.op == "Split" && node.inputs.size() == 1)
      node.attributes["num_outputs"] = static_cast<int64_t>(node.outputs.size());
  } else if (node.op == "Dropout") {
    take("ratio");
  } else if (node.op == "RoiAlign" && opset < 16) {
    node.attributes["coordinate_transformation_mode"] = "output_half_pixel";
  } else if (opset < 13 && is_among(node.op, "Softmax LogSoftmax Hardmax")) {
    const Name rows = site.node("Flatten", node.inputs, node.attributes);
    node = {"Reshape", {site.node(node.op, {rows}), site.node("Shape", node.inputs)}, node.outputs};
  }
  site.builder.add(std::move(node), 0);
}

Names write_model(Site& site) {
  const Tensors weights = tensors_of(site.at("weights"));
  model::Model loaded = model::model_of(site.builder.elements_of(site.tensor("handle")), weights);
  model::Graph& graph = loaded.graph;
  expect(loaded.opset <= kOpset, ", which runs a loaded model, for opsets above 18");
  std::map<Name, Name> names{{"", ""}};
  for (const model::Initializer& stored : graph.initializers) {
    const Tensor& x = stored.value;
    const auto weight = std::ranges::find_if(
        weights, [&](const Tensor& each) { return has_same_storage(each, x); });
    names[stored.name] = weight == weights.end() ? site.node("Constant", {}, {{"value", x}})
                                                 : site.builder.name_of(*weight);
  }
  auto port = graph.inputs.begin();
  for (const Tensor& x : tensors_of(site.at("inputs")))
    names[port++->name] = site.builder.name_of(x);
  const Value named = site.has("named") ? site.at("named") : Values();
  for (const Value& entry : items_in(named))
    names[*items_in(entry)[0].as<std::string>()] = site.builder.name_of(entry.tensor(1));

  const Name prefix = site.eval("0") + "/";
  for (model::Node& node : graph.nodes) {
    expect(!is_among(node.op, "If Loop Scan"), ", which runs a loaded model, with If or Loop");
    for (Name& input : node.inputs) input = names[input];
    for (Name& output : node.outputs)
      output = names.emplace(output, sentence({prefix, output})).first->second;
    node.name.clear();
    add_upgraded(site, std::move(node), loaded.opset);
  }
  Names outputs;
  for (const model::Port& output : graph.outputs) outputs.push_back(names[output.name]);
  return outputs;
}

}  // namespace

std::span<const Rule> loaded_rules() {
  static constexpr Rule kRules[] = {{"run_model", "", nullptr, write_model}};
  return kRules;
}

}  // namespace sampan::tracing
