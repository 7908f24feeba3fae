// A formula is a term, and gives a list of values:
//
//   Name(term, …, key=attribute)  an operator of ONNX, which takes all the values of its terms
//   Name*(term, …)                the same, once for each value of its first term
//   name(term, …)                 an op of Sampan's, with a term or an attribute for each parameter
//   name(term, ...)               the same, and the other parameters take the attributes of their
//   names $0, ^0                        an input, and the same with its last two axes swapped _ an
//   input that is left out an attribute                  a constant: a number has the output's
//   dtype, and a list int64
//
// An attribute is `@name` of the op, `#0` for the known elements of an input, a number, a list such
// as [0 1], or a word. Like(…) casts to the output's dtype, Ints(…) makes one int64 vector, and
// All(…) gives the values of all its terms.
#include "model/paddle/translation.h"

#include <cstdlib>

#include "model/calls.h"
#include "model/onnx.h"
#include "model/spelling.h"
#include "ops/op.h"

namespace sampan::model::paddle {
namespace {

class Formula {
 public:
  Formula(Operation& op, Graph& graph, std::string_view text)
      : op_(op), graph_(graph), rest_(text) {}

  /// An operator or an op that can give several values gives `count`.
  Names term(size_t count = 1) {
    const std::string name(rest_.substr(0, rest_.find_first_of("(,)")));
    if (rest_.substr(name.size()).starts_with('(')) {
      rest_.remove_prefix(name.size() + 1);
      return name[0] >= 'a' ? call(name, count) : apply(name, count);
    }
    if (!is_value()) return {constant(attribute())};
    rest_.remove_prefix(name.size());
    if (name == "_") return {""};
    const Variable& input = op_.input(name[1] - '0');
    if (input.names.empty()) return {""};
    if (name[0] == '$' || input.shape.size() < 2) return input.names;
    Ints order = all_axes(std::ssize(input.shape));
    std::swap(order.back(), order.end()[-2]);
    return add(with("Transpose", input.names[0], "perm", order));
  }

 private:
  bool is_value() const { return rest_[0] == '$' || rest_[0] == '^' || rest_[0] == '_'; }

  /// Passes a comma or the closing bracket, and tells whether more arguments follow.
  bool has_more() {
    const bool is_comma = rest_[0] == ',';
    rest_.remove_prefix(1);
    return is_comma;
  }

  Attribute attribute() {
    const std::string word(rest_.substr(0, rest_.find_first_of(",)")));
    rest_.remove_prefix(word.size());
    if (word[0] == '@') {
      const Attribute* found = op_.take(word.substr(1));
      require<NotImplementedError>(found, "", "without ", word.substr(1));
      return *found;
    }
    if (word[0] == '#') {
      const auto& known = op_.input(word[1] - '0').known;
      require<NotImplementedError>(known.has_value(), "", "with a computed input ", word.substr(1));
      return *known;
    }
    if (word[0] > '9' && word[0] != '[') return word;
    Ints numbers;
    for (std::string_view items = std::string_view(word).substr(word[0] == '['); !items.empty();)
      numbers.push_back(std::strtoll(std::string(take_until(items, ' ')).c_str(), nullptr, 10));
    return word[0] == '[' ? Attribute(numbers) : Attribute(numbers[0]);
  }

  static Node with(const char* op, const std::string& input, const char* key, Attribute value) {
    Node node{op};
    if (!input.empty()) node.inputs.push_back(input);
    node.attributes[key] = std::move(value);
    return node;
  }

  Names add(Node node, size_t outputs = 1) {
    while (node.outputs.size() < outputs) node.outputs.push_back(op_.new_name());
    return graph_.nodes.emplace_back(std::move(node)).outputs;
  }

  std::string constant(const Attribute& value) {
    const DType dtype = op_.outputs[0].dtype;
    Tensor x;
    if (const auto* n = std::get_if<int64_t>(&value))
      x = astype(full({}, *n, DType::Int64), wants_ints_ ? DType::Int64 : dtype);
    if (const auto* n = std::get_if<double>(&value))
      x = astype(full({}, *n, DType::Float64), dtype);
    if (const auto* list = std::get_if<Ints>(&value)) x = Tensor::from(*list);
    if (const auto* list = std::get_if<Floats>(&value)) x = Tensor::from(*list);
    require<NotImplementedError>(x.defined(), "", "with ", spelled(value), " for a number");
    return add(with("Constant", "", "value", x))[0];
  }

  Names apply(const std::string& name, size_t count) {
    const bool is_each = name.ends_with('*');
    Node node{name.substr(0, name.size() - is_each)};
    Names each;
    wants_ints_ = name == "Ints";
    do {
      if (const size_t end = rest_.find_first_of("=(,)"); rest_[end] == '=') {
        const std::string key(take_until(rest_, '='));
        Attribute value = attribute();
        const Ints* list = std::get_if<Ints>(&value);
        if (list && list->empty()) continue;
        node.attributes[key] = list && key == "axis" ? Attribute(list->front()) : std::move(value);
      } else {
        Names& to = is_each && each.empty() ? each : node.inputs;
        for (const std::string& value : term()) to.push_back(value);
      }
    } while (has_more());

    wants_ints_ = false;
    if (name == "Like") return cast(node.inputs[0], op_.outputs[0].dtype);
    if (name == "Ints") return joined(node.inputs);
    if (name == "All") return node.inputs;
    if (!is_each) return add(node, count);
    node.inputs.emplace(node.inputs.begin());
    for (std::string& value : each) {
      node.inputs[0] = value;
      value = add(node)[0];
    }
    return each;
  }

  Names cast(const std::string& value, DType dtype) {
    for (const Variable& input : op_.inputs) {
      if (input.dtype == dtype && std::ranges::count(input.names, value) > 0) return {value};
    }
    return add(with("Cast", value, "to", onnx_type(dtype)));
  }

  Names joined(const Names& values) {
    Node whole = with("Concat", "", "axis", int64_t{0});
    const std::string flat = constant(Ints{-1});
    for (const std::string& value : values)
      whole.inputs.push_back(add({"Reshape", {cast(value, DType::Int64)[0], flat}})[0]);
    return add(whole);
  }

  static Value as_argument(const Attribute& value) {
    if (const auto* n = std::get_if<int64_t>(&value)) return *n;
    if (const auto* n = std::get_if<double>(&value)) return *n;
    if (const auto* text = std::get_if<std::string>(&value)) return *text;
    const auto* list = std::get_if<Ints>(&value);
    require<NotImplementedError>(list, "", "with ", spelled(value), " for an argument");
    return Values(list->begin(), list->end());
  }

  Names call(const std::string& name, size_t count) {
    const Op& called = *called_op({name});
    Names inputs;
    Values arguments;
    const Tensor any = zeros({});
    do {
      if (rest_.starts_with("...")) {
        rest_.remove_prefix(3);
        while (arguments.size() < called.parameters.size()) {
          const Attribute* value = op_.take(called.parameters[arguments.size()].name);
          arguments.push_back(value ? as_argument(*value) : Omitted());
        }
        continue;
      }
      if (!is_value() && rest_[rest_.find_first_of("(,)")] != '(') {
        arguments.push_back(as_argument(attribute()));
        continue;
      }
      const Names values = term();
      const bool is_given = !values[0].empty();
      if (is_given) inputs.insert(inputs.end(), values.begin(), values.end());
      arguments.push_back(!is_given            ? Value(Omitted())
                          : values.size() == 1 ? Value(any)
                                               : Values(values.size(), any));
    } while (has_more());
    auto next = inputs.begin();
    return add(call_node(called, arguments, [&](const Tensor&) { return *next++; }), count);
  }

  Operation& op_;
  Graph& graph_;
  std::string_view rest_;
  /// Whether the term at hand is within Ints, where an integer stays one.
  bool wants_ints_ = false;
};

/// The first of the rule's conditions that does not hold, with the value that it met.
std::string unmet(const Rule& rule, Operation& op) {
  for (std::string_view words = rule.conditions; !words.empty();) {
    std::string_view choices = take_until(words, ' ');
    const bool has_effect = choices.find('=') != std::string_view::npos;
    const std::string key(take_until(choices, '=')), value = op.spell(key);
    if (has_effect && !is_among(value.empty() ? "none" : value, choices, '|'))
      return sentence({"with ", key, "=", value});
  }
  return "";
}

void apply(const Rule& rule, Operation& op, Graph& graph) {
  require<NotImplementedError>(op.outputs.size() >= rule.outputs, "", "with these outputs");
  const std::string formula = rule.compose ? rule.compose(op) : rule.formula;
  require<NotImplementedError>(!formula.empty(), "", "with these arguments");
  const auto outputs = std::span(op.outputs).first(rule.outputs);
  size_t count = 0;
  for (const Variable& output : outputs) count += output.names.size();
  const Names results = Formula(op, graph, formula).term(count);
  require<NotImplementedError>(results.size() == count, "", "with these outputs");
  auto next = results.begin();
  for (Variable& output : outputs) {
    for (std::string& name : output.names) name = *next++;
  }
  for (const auto& [name, value] : op.attributes) {
    if (std::ranges::count(op.applied, name) == 0) fail<NotImplementedError>("", "with ", name);
  }
}

/// Moves the channels of `x` from its last axis to axis 1, or back.
void move_channels(Operation& op, Variable& x, bool to_front, Graph& graph) {
  Ints order = all_axes(std::ssize(x.shape));
  if (order.size() < 3) return;
  std::rotate(order.begin() + 1, to_front ? order.end() - 1 : order.begin() + 2, order.end());
  graph.nodes.push_back({"Transpose", {x.one_name()}, {op.new_name()}, {{"perm", order}}});
  x.names = graph.nodes.back().outputs;
}

/// Why no rule fits, if none does.
std::optional<std::string> apply_first_rule(Operation& op, Graph& graph) {
  std::string lack;
  for (const Rule& rule : rules()) {
    if (!is_among(op.name, rule.ops)) continue;
    op.applied = {"struct_name", "place"};
    if (lack = unmet(rule, op); !lack.empty()) continue;
    try {
      apply(rule, op, graph);
      return {};
    } catch (const NotImplementedError& error) {
      return std::string(error.reason());
    }
  }
  return lack;
}

}  // namespace

const std::string& Variable::one_name() const {
  require(names.size() == 1, "jit.load", "the program is damaged: an op lacks a tensor");
  return names[0];
}

std::string Operation::new_name() { return sentence({name, "_", position, ".", values++}); }

const Attribute* Operation::take(const std::string& attribute) {
  applied.push_back(attribute);
  const auto found = attributes.find(attribute);
  return found == attributes.end() ? nullptr : &found->second;
}

const Variable& Operation::input(size_t position) const {
  static const Variable kLeftOut;
  return position < inputs.size() ? inputs[position] : kLeftOut;
}

std::string Operation::spell(const std::string& key) {
  if (key[0] == '$') return std::to_string(input(key[1] - '0').names.size());
  if (key[0] == '#')
    return spelled(input(key[1] - '0').known ? Attribute(*input(key[1] - '0').known) : "?");
  const Attribute* value = take(key);
  return value ? spelled(*value) : "?";
}

void translate(Operation& op, Graph& graph, Names& unsupported) {
  const std::string format = op.spell("data_format");
  const bool has_channels_last =
      is_among(format, "NHWC NDHWC") && !op.inputs.empty() && !op.outputs.empty();
  if (has_channels_last) {
    op.attributes["data_format"] = format == "NHWC" ? "NCHW" : "NCDHW";
    move_channels(op, op.inputs[0], true, graph);
  }
  if (const auto lack = apply_first_rule(op, graph)) {
    unsupported.push_back("Paddle's " + op.name + (lack->empty() ? "" : " " + *lack));
  } else if (has_channels_last) {
    move_channels(op, op.outputs[0], false, graph);
  }
}

}  // namespace sampan::model::paddle
