// An argument is a list of words in prefix order: [2, x] is "list:2", "int:2", "input:0".
#include "model/calls.h"

#include <bit>
#include <charconv>

#include "check.h"

namespace sampan::model {
namespace {

constexpr int kDeepestArgument = 2 * kMaxRank;

struct Encoder {
  Node& node;
  const std::function<std::string(const Tensor&)>& name_of;
  Names words;

  void add(const char* kind, const Words& rest = "") {
    words.push_back(kind + (":" + rest.text()));
  }
  /// By its bits, since ONNX's own floats have only 32.
  void add_real(const char* kind, double x) { add(kind, std::bit_cast<int64_t>(x)); }

  void encode(const Value& value) {
    if (const auto* x = value.as<Tensor>()) {
      add("input", node.inputs.size());
      node.inputs.push_back(name_of(*x));
    } else if (const auto* items = value.as<Values>()) {
      add("list", items->size());
      for (const Value& item : *items) encode(item);
    } else if (const auto* number = value.as<Scalar>()) {
      encode(*number);
    } else if (const auto* slice = value.as<Slice>()) {
      add("slice");
      for (const auto& part : {slice->start, slice->stop, slice->step})
        part ? add("int", *part) : add("none");
    } else if (const auto* text = value.as<std::string>()) {
      add("text", *text);
    } else if (const auto* dtype = value.as<DType>()) {
      add("dtype", *dtype);
    } else {
      require(!value.as<Callback>(), node.op, "a model cannot hold a function");
      add(value.as<Ellipsis>() ? "ellipsis" : "none");
    }
  }

  void encode(const Scalar& number) {
    if (number.is_whole()) {
      const Kind kind = number.kind();
      add(kind == Kind::Bool ? "bool" : kind == Kind::Integer ? "int" : "whole", number.integer());
    } else {
      add_real(number.kind() == Kind::Complex ? "complex" : "float", number.real());
      if (number.kind() == Kind::Complex) add_real("float", number.complex().imag());
    }
  }
};

struct Decoder {
  const Node& node;
  const Tensors& inputs;
  std::span<const std::string> words;

  void expect(bool ok) const { require(ok, node.op, "the node's arguments are damaged"); }

  std::optional<Scalar> number(int depth) {
    const Value value = decode(depth);
    return value.as<Scalar>() ? std::optional(*value.as<Scalar>()) : std::nullopt;
  }

  Value decode(int depth) {
    expect(!words.empty() && ++depth <= kDeepestArgument);
    const std::string_view word = words[0], kind = word.substr(0, word.find(':')),
                           rest = word.substr(word.find(':') + 1);
    words = words.subspan(1);
    int64_t n = 0;
    std::from_chars(rest.data(), rest.data() + rest.size(), n);
    if (kind == "none") return None();
    if (kind == "ellipsis") return Ellipsis();
    if (kind == "text") return std::string(rest);
    if (kind == "dtype") return dtype_named(rest);
    if (kind == "bool") return n != 0;
    if (kind == "int") return n;
    if (kind == "float") return std::bit_cast<double>(n);
    if (kind == "whole" && n < INT64_MAX / 2) return Scalar::untyped(static_cast<double>(n));
    if (kind == "complex")
      return std::complex(std::bit_cast<double>(n), number(depth).value_or(0).real());
    if (kind == "input" && 0 <= n && n < std::ssize(inputs)) return inputs[n];
    if (kind == "slice") {
      Slice slice;
      for (auto* part : {&slice.start, &slice.stop, &slice.step}) {
        if (const auto given = number(depth)) *part = given->integer();
      }
      return slice;
    }
    expect(kind == "list");
    Values items;
    while (std::ssize(items) < n) items.push_back(decode(depth));
    return items;
  }
};

}  // namespace

Node call_node(const Op& op, const Values& arguments,
               const std::function<std::string(const Tensor&)>& name_of) {
  Node node{.op = std::string(op.name), .domain = kSampanDomain};
  for (size_t i = 0; i < std::min(arguments.size(), op.parameters.size()); ++i) {
    if (arguments[i].as<Omitted>()) continue;
    Encoder encoder{node, name_of};
    encoder.encode(arguments[i]);
    node.attributes[op.parameters[i].name] = std::move(encoder.words);
  }
  return node;
}

Node call_node(const std::string& op, Names inputs, Names outputs) {
  Node node{op, std::move(inputs), std::move(outputs), {}, kSampanDomain};
  const auto parameters = called_op(node)->parameters;
  for (size_t i = 0; i < node.inputs.size(); ++i)
    node.attributes[parameters[i].name] = Names{sentence({"input:", i})};
  return node;
}

const Op* called_op(const Node& node) {
  for (const Op& op : registry()) {
    if (op.name == node.op) return op.stateful || op.is_in_place() ? nullptr : &op;
  }
  return nullptr;
}

Values call_arguments(const Op& op, const Node& node, const Tensors& inputs) {
  Values arguments;
  for (const Parameter& parameter : op.parameters) {
    const auto found = node.attributes.find(parameter.name);
    if (found == node.attributes.end()) {
      arguments.emplace_back(Omitted());
      continue;
    }
    Decoder decoder{node, inputs};
    if (const auto* words = std::get_if<Names>(&found->second)) decoder.words = *words;
    arguments.push_back(decoder.decode(0));
    decoder.expect(decoder.words.empty());
  }
  return arguments;
}

Tensors tensors_in(const Value& result) {
  if (const auto* x = result.as<Tensor>()) return {*x};
  if (result.as<None>()) return {Tensor()};
  Tensors all;
  if (const auto* items = result.as<Values>()) {
    for (const Value& item : *items) {
      for (const Tensor& x : tensors_in(item)) all.push_back(x);
    }
  }
  return all;
}

}  // namespace sampan::model
