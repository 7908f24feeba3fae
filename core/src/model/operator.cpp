// Finds a node's operator, and checks the node against it.
#include "model/operator.h"

#include <cstdlib>
#include <cstring>

#include "model/onnx.h"
#include "model/spelling.h"

namespace sampan::model {
namespace {

/// The letters for the alternatives of `Attribute`.
constexpr std::string_view kAttributeTypes = "ifstgIFS";

Attribute parsed(char type, const std::string& text) {
  if (type == 's') return text;
  const auto number = static_cast<float>(std::strtod(text.c_str(), nullptr));
  return type == 'f' ? Attribute(double{number}) : Attribute(static_cast<int64_t>(number));
}

const Operator* operator_in(Operators family, const Node& node) {
  for (const Operator& op : family) {
    if (node.op == op.name) return &op;
  }
  return nullptr;
}

void check_counts(const Operator& op, const Node& node, Names& unsupported) {
  const size_t required = std::strcspn(op.inputs, "|*");
  const bool is_variadic = std::strchr(op.inputs, '*') && !std::strchr(op.inputs, '|');
  for (size_t i = 0; i < std::max(required, node.inputs.size()); ++i) {
    const bool is_given = i < node.inputs.size() && !node.inputs[i].empty();
    if (is_given ? op.role(i) == 0 : i < required || is_variadic)
      unsupported.push_back(sentence({op.name, is_given ? " with" : " without", " input ", i}));
  }
  for (size_t i = op.outputs; op.outputs != Operator::kAnyNumber && i < node.outputs.size(); ++i) {
    if (!node.outputs[i].empty()) unsupported.push_back(sentence({op.name, " with output ", i}));
  }
}

}  // namespace

char Operator::role(size_t position) const {
  for (const char* letter = inputs; *letter != 0; ++letter) {
    if (*letter == '*') return letter[-1];
    if (*letter != '|' && position-- == 0) return *letter;
  }
  return 0;
}

Tensor Operator::run(Step& step) const {
  if (function) return function(step);
  if (unary) return unary(step[0]);
  Tensor result = step[0];
  for (size_t i = 1; step.has(i); ++i) result = binary(result, step[i]);
  return result;
}

const Operator* operator_of(const Node& node) {
  if (node.domain == kFusedDomain) return operator_in(fused_operators(), node);
  if (!node.domain.empty()) return nullptr;
  for (const Operators family :
       {elementwise_operators(), shape_operators(), creation_operators(), index_operators(),
        reduce_operators(), layer_operators(), window_operators(), quantized_operators(),
        control_operators(), recurrent_operators(), resize_operators()}) {
    if (const Operator* op = operator_in(family, node)) return op;
  }
  return nullptr;
}

Settings settings_of(const Operator& op, const Node& node, int64_t opset, Names& unsupported) {
  const auto refuse = [&](const char* how, std::string_view name, const std::string& value = "") {
    unsupported.push_back(sentence({op.name, how, name, value}));
  };
  if (opset < op.since) refuse(" of opset ", std::to_string(opset));
  check_counts(op, node, unsupported);

  Settings settings;
  auto unknown = node.attributes;
  for (std::string_view words = op.attributes; !words.empty();) {
    std::string_view word = take_until(words, ' ');
    const std::string_view name = take_until(word, ':');
    const char type = word[0], mark = word[1];
    std::string_view choices = word.substr(2);
    const auto given = unknown.extract(std::string(name));
    if (!given) {
      if (mark == '!') refuse(" without ", name);
      if (mark == '=')
        settings.push_back({name, parsed(type, std::string(take_until(choices, '|')))});
      continue;
    }
    const Attribute& value = given.mapped();
    const bool is_open = choices.empty() || (mark == '=' && choices.find('|') == choices.npos);
    if (kAttributeTypes[value.index()] != (type == 'd' ? 'i' : type)) {
      refuse(" with another type of ", name);
    } else if (type == 'd' && std::get<int64_t>(value) == 0 && mark != '!') {
      continue;  // 0 stands for no dtype.
    } else if (type == 'd' && !dtype_of_onnx(std::get<int64_t>(value))) {
      refuse(" with ", name, "=" + onnx_type_name(std::get<int64_t>(value)));
    } else if (!is_open && !is_among(spelled(value), choices, '|')) {
      refuse(" with ", name, "=" + spelled(value));
    } else if (mark != '~') {
      settings.push_back({name, value});
    }
  }
  for (const auto& [name, value] : unknown) refuse(" with ", name);
  return settings;
}

}  // namespace sampan::model
