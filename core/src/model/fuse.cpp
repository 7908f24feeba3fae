// Exporters spell some layers out as many nodes, each of which is a pass over memory.
#include <array>
#include <cmath>
#include <cstdlib>
#include <cstring>

#include "model/operator.h"
#include "model/rewrite.h"
#include "model/spelling.h"

namespace sampan::model {
namespace {

struct Pattern {
  /// A capital starts an operator, a small letter stands for a value, and a number for a constant.
  /// The values c and e must be constants too.
  const char* nodes;
  /// What the node that gives the result becomes, and the letters of its inputs.
  const char *op, *inputs;
};

#define SAMPAN_STANDARDIZED \
  "Div(Sub(x,ReduceMean(x)),Sqrt(Add(ReduceMean(Pow(Sub(x,ReduceMean(x)),2)),e)))"
#define SAMPAN_ERF_GATE "Add(Erf(Div(x,1.4142135)),1)"

constexpr Pattern kLayerPatterns[] = {
    {"Add(Mul(" SAMPAN_STANDARDIZED ",w),b)", "LayerNorm", "xewb"},
    {SAMPAN_STANDARDIZED, "LayerNorm", "xe"},
    {"Mul(Mul(x," SAMPAN_ERF_GATE "),0.5)", "Gelu", "x"},
    {"Mul(Mul(x,0.5)," SAMPAN_ERF_GATE ")", "Gelu", "x"},
    {"Mul(x,Mul(" SAMPAN_ERF_GATE ",0.5))", "Gelu", "x"},
    {"Mul(Mul(x,0.5),Add(Tanh(Mul(Add(x,Mul(Pow(x,3),0.044715)),0.7978846)),1))", "GeluTanh", "x"},
    {"Div(Mul(x,Clip(Add(x,3),0,6)),6)", "HardSwish", "x"},
    {"Mul(x,Sigmoid(x))", "Swish", "x"},
    {"Clip(x,0,6)", "Relu6", "x"},
    {"MatMul(Softmax(Add(Div(MatMul(q,k),c),m)),v)", "Attention", "qkvm_c"},
    {"MatMul(Softmax(Add(Mul(MatMul(q,k),c),m)),v)", "Attention", "qkvmc"},
    {"MatMul(Softmax(Div(MatMul(q,k),c)),v)", "Attention", "qkv__c"},
    {"MatMul(Softmax(Mul(MatMul(q,k),c)),v)", "Attention", "qkv_c"},
    {"MatMul(Softmax(Add(MatMul(q,k),m)),v)", "Attention", "qkvm"},
    {"MatMul(Softmax(MatMul(q,k)),v)", "Attention", "qkv"},
    {"Add(MatMul(x,w),b)", "Linear", "xwb"},
};

/// The operators that always give a tensor of their own, which an activation may overwrite.
constexpr std::string_view kProducts = "Conv Gemm Linear MatMul Add";

template <class T>
const T* attribute_of(const Node& node, const char* name) {
  const auto found = node.attributes.find(name);
  return found == node.attributes.end() ? nullptr : std::get_if<T>(&found->second);
}

/// Where each value of a graph comes from, and how often it is used.
class Sources {
 public:
  explicit Sources(const Graph& graph) : graph_(graph) {
    for (size_t i = 0; i < graph.nodes.size(); ++i) {
      const Node& node = graph.nodes[i];
      if (!node.outputs.empty()) sources_[node.outputs[0]] = static_cast<int64_t>(i);
      for_each_within(node, [&](const Node& each) {
        for (const std::string& name : each.inputs) ++uses_[name];
      });
    }
    for (size_t i = 0; i < graph.initializers.size(); ++i)
      sources_[graph.initializers[i].name] = ~static_cast<int64_t>(i);
    for (const Port& output : graph.outputs) ++uses_[output.name];
    sources_.erase("");
  }

  /// The node that gives a value, if its operator is among `ops`.
  const Node* producer(const std::string& name, std::string_view ops) const {
    const auto found = sources_.find(name);
    if (found == sources_.end() || found->second < 0) return nullptr;
    const Node& node = graph_.nodes[found->second];
    return is_among(node.op, ops) && operator_of(node) ? &node : nullptr;
  }

  /// The same if nothing else needs that value, which would then be computed twice.
  const Node* sole_producer(const std::string& name, std::string_view ops) const {
    const Node* node = producer(name, ops);
    return node && uses_.at(name) == 1 ? node : nullptr;
  }

  /// Null unless the value is a constant of one element.
  const Tensor* constant(const std::string& name) const {
    const Tensor* x = nullptr;
    if (const Node* node = producer(name, "Constant")) {
      x = attribute_of<Tensor>(*node, "value");
    } else if (const auto found = sources_.find(name);
               found != sources_.end() && found->second < 0) {
      x = &graph_.initializers[~found->second].value;
    }
    return x && x->defined() && x->size() == 1 ? x : nullptr;
  }

  /// The same for a 0-D float, which broadcasts without adding an axis.
  const Tensor* number(const std::string& name) const {
    const Tensor* x = constant(name);
    return x && x->ndim() == 0 && is_floating_point(*x) ? x : nullptr;
  }

 private:
  const Graph& graph_;
  /// The position of a value's node, or the complement of its initializer's.
  std::map<std::string, int64_t> sources_;
  std::map<std::string, int64_t> uses_;
};

class Match {
 public:
  Match(const Sources& sources, const Pattern& pattern)
      : sources_(sources), pattern_(pattern), state_{pattern.nodes} {}

  /// What takes the place of `node`, if the pattern ends in it.
  std::optional<Node> replacement(const Node& node) {
    if (!matches(node.outputs[0], true)) return {};
    Node fused{pattern_.op, {}, node.outputs, {}, kFusedDomain, node.name};
    for (const char letter : std::string_view(pattern_.inputs))
      fused.inputs.emplace_back(letter == '_' ? "" : state_.bound[letter - 'a']);
    if (state_.softmax) fused.attributes = state_.softmax->attributes;
    return fused;
  }

 private:
  bool is_mean_of_last_axis(const Node& node) const {
    const auto* keeps = attribute_of<int64_t>(node, "keepdims");
    if (keeps && *keeps == 0) return false;
    if (const Ints* axes = attribute_of<Ints>(node, "axes")) return *axes == Ints{-1};
    const Tensor* axis = node.inputs.size() > 1 ? sources_.constant(node.inputs[1]) : nullptr;
    return axis && item(*axis).real() == -1;
  }

  /// Whether the value is what the pattern goes on with, which this consumes with its separator.
  bool matches(const std::string& name, bool is_result = false) {
    const char* start = state_.rest;
    const std::string_view word(start, std::strcspn(start, "(,)"));
    state_.rest += word.size() + 1;
    if (word[0] >= 'a') {
      std::string_view& bound = state_.bound[word[0] - 'a'];
      if (bound.empty()) bound = name;
      return !name.empty() && bound == name && (!is_among(word, "c e") || sources_.number(name));
    }
    if (word[0] <= '9') {
      const Tensor* x = sources_.number(name);
      const double wanted = std::strtod(start, nullptr);
      return x && std::abs(item(*x).real() - wanted) <= 2e-7 * wanted;
    }
    const bool is_costly = !is_result && is_among(word, "MatMul Softmax");
    const Node* node =
        is_costly ? sources_.sole_producer(name, word) : sources_.producer(name, word);
    if (!node) return false;
    if (word == "ReduceMean") return is_mean_of_last_axis(*node) && all_match({&node->inputs[0]});
    if (word == "Softmax") state_.softmax = node;
    if (word != "Softmax" && !node->attributes.empty()) return false;
    std::vector<const std::string*> inputs;
    for (const std::string& input : node->inputs) inputs.push_back(&input);
    const State before = state_;
    if (all_match(inputs)) return true;
    state_ = before;
    return (word == "Add" || word == "Mul") && all_match({inputs[1], inputs[0]});
  }

  bool all_match(const std::vector<const std::string*>& inputs) {
    for (const std::string* name : inputs) {
      const bool is_closed = state_.rest[-1] == ')';
      if (is_closed || !matches(*name)) return false;
    }
    if (state_.rest[-1] != ')') return false;
    if (*state_.rest != 0) ++state_.rest;
    return true;
  }

  const Sources& sources_;
  const Pattern& pattern_;
  struct State {
    const char* rest;
    std::array<std::string_view, 26> bound;
    const Node* softmax = nullptr;
  } state_;
};

/// The batch norm moves into the convolution's weights, which do not depend on the input.
void fold(Node conv, Node norm, std::vector<Node>& nodes) {
  conv.inputs.resize(3);
  conv.outputs = {norm.outputs[0]};
  norm.op = "FoldBatchNorm";
  norm.domain = kFusedDomain;
  norm.inputs.resize(6);
  norm.outputs = {conv.outputs[0] + " (folded weight)", conv.outputs[0] + " (folded bias)"};
  norm.inputs[0] = std::exchange(conv.inputs[1], norm.outputs[0]);
  norm.inputs[5] = std::exchange(conv.inputs[2], norm.outputs[1]);
  nodes.push_back(std::move(norm));
  nodes.push_back(std::move(conv));
}

/// A node of its own rearranges the right side, so that this is done once for a weight.
void lay_out_columns(Node product, std::vector<Node>& nodes) {
  std::string& right = product.inputs[product.op == "MatMulInteger" ? 1 : 3];
  nodes.push_back({"DenseColumns", {right}, {product.outputs[0] + " (columns)"}, {}, kFusedDomain});
  right = nodes.back().outputs[0];
  nodes.push_back(std::move(product));
}

void fuse_layer(const Sources& sources, const Node& node, std::vector<Node>& nodes) {
  if (node.op == "BatchNormalization") {
    if (const Node* conv = sources.sole_producer(node.inputs[0], "Conv"))
      return fold(*conv, node, nodes);
  }
  if (is_among(node.op, "MatMulInteger QLinearMatMul")) return lay_out_columns(node, nodes);
  for (const Pattern& pattern : kLayerPatterns) {
    if (auto fused = Match(sources, pattern).replacement(node))
      return nodes.push_back(std::move(*fused));
  }
  nodes.push_back(node);
}

void join_activation(const Sources& sources, const Node& node, std::vector<Node>& nodes) {
  const Activation* activation = node.attributes.empty() ? activation_named(node.op) : nullptr;
  const Node* product = activation ? sources.sole_producer(node.inputs[0], kProducts) : nullptr;
  Node& added = nodes.emplace_back(product ? *product : node);
  added.outputs = node.outputs;
  if (product) added.activation = activation;
}

}  // namespace

void fuse(Graph& graph) {
  for (const auto rewrite : {fuse_layer, join_activation}) {
    const Sources sources(graph);
    std::vector<Node> nodes;
    for (const Node& node : graph.nodes) {
      const bool is_plain = operator_of(node) && !node.outputs.empty() && !node.outputs[0].empty();
      is_plain ? rewrite(sources, node, nodes) : nodes.push_back(node);
    }
    graph.nodes = std::move(nodes);
    prune(graph);
  }
}

}  // namespace sampan::model
