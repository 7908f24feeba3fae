// In the JSON, "#" is a kind, "D" its data, "%" the number of a value and "TT" its type. An op has
// attributes "A", inputs "I" and outputs "O".
#include "model/paddle/reader.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "model/paddle/parameters.h"
#include "model/spelling.h"
#include "ops/op.h"

namespace sampan::model {
namespace paddle {
namespace {

using Json = nlohmann::json;

constexpr int kDeepestBlock = 32;
constexpr char kOuterWrite[] = "a write within a branch or a loop to a value outside it";
/// In the order of `DType`.
constexpr std::string_view kTypeNames[kDTypeCount] = {"bool", "ui8",  "i8",  "i16", "i32", "i64",
                                                      "f16",  "bf16", "f32", "f64", "c64", "c128"};

void expect(bool ok, std::string_view what) {
  require(ok, kJitLoad, "the program is damaged: ", what, " is missing or wrong");
}

const Json& at(const Json& object, const char* key) {
  expect(object.is_object() && object.contains(key), key);
  return object[key];
}

const Json::array_t& items(const Json& list, size_t least = 0) {
  expect(list.is_array() && list.size() >= least, "a list");
  return list.get_ref<const Json::array_t&>();
}

const std::string& text(const Json& value) {
  expect(value.is_string(), "a text");
  return value.get_ref<const std::string&>();
}

int64_t whole(const Json& value) {
  if (value.is_boolean()) return value.get<bool>();
  expect(value.is_number_integer(), "a number");
  return value.get<int64_t>();
}

/// Without the number of its dialect, as in "1.conv2d".
std::string kind(const Json& object) {
  const std::string& name = text(at(object, "#"));
  return name.substr(name.find('.') + 1);
}

Attribute scalar_of(const Json& given) {
  if (given.is_object() && given.contains("VD")) {
    const std::string& name = text(given["VD"]);
    return name == "INF" ? HUGE_VAL : name == "-INF" ? -HUGE_VAL : std::nan("");
  }
  const Json& value = given.is_object() ? at(given, "D") : given;
  if (value.is_string()) return text(value);
  if (value.is_number_float()) return value.get<double>();
  return value.is_structured() ? Attribute("a structure") : Attribute(whole(value));
}

Attribute attribute_of(const Json& given) {
  if (!given.contains("D") || !given["D"].is_array()) return scalar_of(given);
  Ints integers;
  Floats reals;
  for (const Json& item : items(given["D"])) {
    const Attribute value = scalar_of(item);
    if (const auto* n = std::get_if<int64_t>(&value)) integers.push_back(*n);
    if (const auto* x = std::get_if<double>(&value)) reals.push_back(*x);
  }
  if (integers.size() == given["D"].size()) return integers;
  return reals.size() == given["D"].size() ? Attribute(reals) : Attribute("a structure");
}

class Reader {
 public:
  Model read(const Json& file, const FileBytes& parameters) {
    model_.opset = kOpset;
    read_block(block_of(at(file, "program"), 0), model_.graph);
    model_.graph.initializers = read_parameters(parameters, stored_);
    return std::move(model_);
  }

 private:
  static const Json& block_of(const Json& owner, size_t region) {
    return items(at(items(at(owner, "regions"), region + 1)[region], "blocks"), 1)[0];
  }

  void read_block(const Json& block, Graph& graph) {
    require(++depth_ <= kDeepestBlock, kJitLoad, "blocks are nested more than ", kDeepestBlock,
            " deep");
    for (const Json& argument : items(at(block, "args"))) {
      const int64_t number = whole(at(argument, "#"));
      Variable& variable = variables_[number] = variable_of(argument);
      variable.names = {sentence({"carried", number})};
      graph.inputs.push_back({variable.names[0], variable.dtype});
    }
    for (const Json& op : items(at(block, "ops"))) read_op(op, graph);
    --depth_;
  }

  /// `if` and `while`. The latter takes a condition and the values that it carries, as Loop does.
  void read_control(const Json& json, Operation& op, Graph& graph) {
    Node node{op.name == "if" ? "If" : "Loop"};
    const size_t first_write = overwritten_.size();
    const auto add_graph = [&](const char* name, size_t region, std::vector<Port> inputs) {
      const auto inner = std::make_shared<Graph>(Graph{std::move(inputs)});
      read_block(block_of(json, region), *inner);
      node.attributes[name] = inner;
      for (size_t i = overwritten_.size(); i-- > first_write;)
        variables_[overwritten_[i].first] = overwritten_[i].second;
    };
    if (op.name == "if") {
      add_graph("then_branch", 0, {});
      add_graph("else_branch", 1, {});
    } else {
      node.inputs.emplace_back();
      add_graph("body", 0, {{op.new_name(), DType::Int64}, {op.new_name(), DType::Bool}});
    }
    // A graph gives only its results, so its writes to outer values must not be needed later.
    for (const auto& [number, old] : std::span(overwritten_).subspan(first_write)) {
      variables_[number].is_stale = true;
      if (op.name == "while" && old.depth <= depth_) model_.unsupported.emplace_back(kOuterWrite);
    }
    for (const Variable& input : op.inputs) node.inputs.push_back(input.one_name());
    for (Variable& output : op.outputs) output.names = {node.outputs.emplace_back(op.new_name())};
    graph.nodes.push_back(std::move(node));
  }

  Variable variable_of(const Json& output) {
    Variable variable{.depth = depth_};
    if (!output.contains("TT") || output["TT"].is_null()) return variable;
    const Json* type = &output["TT"];
    variable.names.resize(1);
    if (kind(*type) == "t_vec") {
      variable.names.resize(items(at(*type, "D")).size());
      if (variable.names.empty()) return variable;
      type = &items(at(*type, "D"))[0];
    }
    if (kind(*type) != "t_dtensor") return variable;
    const auto& fields = items(at(*type, "D"), 2);
    const std::string element = kind(fields[0]);
    int dtype = 0;
    while (dtype < kDTypeCount && element != sentence({"t_", kTypeNames[dtype]})) ++dtype;
    if (dtype == kDTypeCount) model_.unsupported.push_back("tensors of Paddle's type " + element);
    variable.dtype = static_cast<DType>(dtype % kDTypeCount);
    for (const Json& size : items(fields[1])) variable.shape.push_back(whole(size));
    return variable;
  }

  void read_op(const Json& json, Graph& graph) {
    Operation op{kind(json), ops_++};
    if (op.name == "p") return declare_parameter(json);
    for (const Json& input : items(at(json, "I"))) {
      const int64_t number = whole(at(input, "%"));
      require(number == 0 || variables_.contains(number), kJitLoad, "the value ", number,
              " is used before it is defined: the program has a cycle, or lacks an op");
      op.inputs.push_back(number == 0 ? Variable() : variables_[number]);
      if (op.inputs.back().is_stale) model_.unsupported.emplace_back(kOuterWrite);
    }
    const auto& outputs = items(at(json, "O"));
    for (const Json& output : outputs) op.outputs.push_back(variable_of(output));
    for (const Json& each : items(at(json, "A")))
      op.attributes[text(at(each, "N"))] = attribute_of(at(each, "AT"));

    if (op.name == "if" || op.name == "while") {
      read_control(json, op, graph);
    } else if (!read_structure(op, text(json["#"]).starts_with("0."), graph)) {
      translate(op, graph, model_.unsupported);
    }
    if (op.name == "rnn" && model_.unsupported.empty()) {
      Names& all = op.outputs[0].names;
      op.outputs[2].names.assign(all.begin() + 1, all.end());
      all.resize(1);
    }
    for (size_t i = 0; i < outputs.size(); ++i) {
      note_known(op, op.outputs[i]);
      // No node gives a further output, such as a dropout's mask. A use of it names it as lacking.
      for (std::string& name : op.outputs[i].names) {
        if (name.empty()) name = sentence({"output ", i, " of ", op.name});
      }
      variables_[whole(at(outputs[i], "%"))] = op.outputs[i];
    }
    if (is_among(op.name, "set_value_ set_value_with_tensor_ assign_value_") && !outputs.empty())
      overwrite(whole(at(items(json["I"], 1)[0], "%")), op.outputs[0]);
  }

  /// Later ops of this block see the new value.
  void overwrite(int64_t number, const Variable& value) {
    Variable& target = variables_[number];
    if (target.depth == 0) model_.unsupported.emplace_back("a write to a weight");
    if (target.depth < depth_) overwritten_.emplace_back(number, target);
    target = value;
  }

  static void note_known(Operation& op, Variable& output) {
    const Attribute* value =
        op.name.starts_with("full") && op.inputs.empty() ? op.take("value") : nullptr;
    if (!value || kind_of(output.dtype) != Kind::Integer) return;
    if (const auto* list = std::get_if<Ints>(value)) output.known = *list;
    const auto* x = std::get_if<double>(value);
    const bool is_one = output.shape.empty() || output.shape == Shape{1};
    if (x && is_one && std::abs(*x) < 1e18) output.known = Ints{static_cast<int64_t>(*x)};
  }

  /// The ops that compute nothing: inputs, outputs, and the making and taking apart of lists.
  bool read_structure(Operation& op, bool is_builtin, Graph& graph) {
    if (op.name == "yield") {
      for (const Variable& value : op.inputs) {
        graph.outputs.push_back({op.new_name(), value.dtype});
        graph.nodes.push_back({"Identity", {value.one_name()}, {graph.outputs.back().name}});
      }
      return true;
    }
    if (op.name == "data" || op.name == "fetch") {
      expect(op.outputs.size() == 1 && depth_ == 1, op.name);
      Variable& value = op.outputs[0];
      value.names = {op.spell("name")};
      Port port{value.names[0], value.dtype, std::vector<Dim>()};
      for (const int64_t size : value.shape) port.shape->push_back({size});
      if (op.name == "fetch" && op.input(0).names != value.names)
        graph.nodes.push_back({"Identity", {op.input(0).one_name()}, value.names});
      (op.name == "data" ? graph.inputs : graph.outputs).push_back(port);
      return true;
    }
    if (!is_builtin || (op.name != "combine" && op.name != "split")) return false;
    Names all;
    const bool joins = op.name == "combine";
    for (const Variable& input : op.inputs) {
      expect((joins ? input.names.size() : op.inputs.size()) == 1, op.name);
      all.insert(all.end(), input.names.begin(), input.names.end());
    }
    expect(op.outputs.size() == (joins ? 1 : all.size()), op.name);
    for (size_t i = 0; i < op.outputs.size(); ++i)
      op.outputs[i].names = joins ? all : Names{all[i]};
    return true;
  }

  void declare_parameter(const Json& json) {
    const int64_t number = whole(at(at(json, "O"), "%"));
    const std::string& name = text(items(at(json, "A"), 4)[3]);
    Variable& variable = variables_[number] = variable_of(json["O"]);
    variable.names = {name};
    variable.depth = 0;
    // Whether it is saved, whether it stops gradients, and whether it is trainable.
    const auto& flags = items(at(json, "OA"), 3);
    variable.is_trainable = whole(flags[2]) != 0;
    if (whole(flags[0]) != 0) stored_[name] = variable;
  }

  Model model_;
  std::map<int64_t, Variable> variables_;
  std::map<std::string, Variable> stored_;
  /// What values held before a block within theirs wrote to them.
  std::vector<std::pair<int64_t, Variable>> overwritten_;
  int64_t ops_ = 0;
  int depth_ = 0;
};

}  // namespace
}  // namespace paddle

Model read_paddle(const Tensor& json, const Tensor& parameters) {
  using paddle::kJitLoad;
  const std::string format = file_format(json);
  file_format(parameters);  // It checks that they are bytes.
  require(format == "JSON text", kJitLoad, "the program must be the .json of Paddle 3's jit.save",
          format.empty() ? "" : ", but it is ", format);
  const FileBytes program(json);
  const std::span letters(reinterpret_cast<const uint8_t*>(program.text().data()), json.size());
  const auto file = paddle::Json::parse(letters, nullptr, /*allow_exceptions=*/false);
  require(!file.is_discarded(), kJitLoad,
          "the program is truncated or damaged: it is not valid JSON");
  require(file.contains("base_code"), kJitLoad, "this JSON is not a program of Paddle's");
  return paddle::Reader().read(file, FileBytes(parameters));
}

}  // namespace sampan::model
