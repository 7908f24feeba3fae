// Exporters spell some layers out as many nodes, each of which is a pass over memory.
#include <cmath>
#include <cstdlib>

#include "model/operator.h"
#include "model/rewrite.h"

namespace sampan::model {
namespace {

/// A capital starts an operator, a small letter stands for a value, and a number for a constant.
/// The node that gives the result becomes `op` of x. For layer norm, e is the epsilon.
constexpr struct {
  const char *pattern, *op;
} kPatterns[] = {
    {"Div(Sub(x,ReduceMean(x)),Sqrt(Add(ReduceMean(Pow(Sub(x,ReduceMean(x)),2)),e)))",
     "Standardize"},
    {"Mul(Mul(x,Add(Erf(Div(x,1.4142135)),1)),0.5)", "Gelu"},
    {"Mul(Mul(x,0.5),Add(Erf(Div(x,1.4142135)),1))", "Gelu"},
    {"Mul(x,Mul(Add(Erf(Div(x,1.4142135)),1),0.5))", "Gelu"},
    {"Div(Mul(x,Clip(Add(x,3),0,6)),6)", "HardSwish"},
};

class Fuser {
 public:
  explicit Fuser(const Graph& graph) : graph_(graph) {
    for (size_t i = 0; i < graph.nodes.size(); ++i) {
      if (!graph.nodes[i].outputs.empty())
        sources_[graph.nodes[i].outputs[0]] = static_cast<int64_t>(i);
    }
    for (size_t i = 0; i < graph.initializers.size(); ++i)
      sources_[graph.initializers[i].name] = ~static_cast<int64_t>(i);
    sources_.erase("");
  }

  /// Appends `node`, or what takes its place.
  void add(const Node& node, std::vector<Node>& nodes) {
    if (node.outputs.empty() || !node.domain.empty()) return nodes.push_back(node);
    if (node.op == "BatchNormalization") {
      const Node* conv = producer(node.inputs[0], "Conv");
      if (conv && !node.outputs[0].empty()) return fold(*conv, node, nodes);
    }
    Node& added = nodes.emplace_back(node);
    for (const auto& [pattern, op] : kPatterns) {
      x_ = epsilon_ = {};
      rest_ = pattern;
      if (!matches(node.outputs[0])) continue;
      added.op = op;
      added.inputs = {std::string(x_)};
      if (const Tensor* epsilon = number(std::string(epsilon_))) {
        added.domain = kFusedDomain;
        added.attributes["epsilon"] = item(*epsilon).real();
      }
      return;
    }
  }

 private:
  const Node* producer(const std::string& name, std::string_view op) const {
    const auto found = sources_.find(name);
    if (found == sources_.end() || found->second < 0) return nullptr;
    const Node& node = graph_.nodes[found->second];
    return node.op == op && node.domain.empty() ? &node : nullptr;
  }

  template <class T>
  static const T* attribute(const Node& node, const char* name) {
    const auto found = node.attributes.find(name);
    return found == node.attributes.end() ? nullptr : std::get_if<T>(&found->second);
  }

  /// Null unless the value is a constant of one element.
  const Tensor* constant(const std::string& name) const {
    const Tensor* x = nullptr;
    if (const Node* node = producer(name, "Constant")) {
      x = attribute<Tensor>(*node, "value");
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

  bool is_mean_of_last_axis(const Node& node) const {
    const auto* keeps = attribute<int64_t>(node, "keepdims");
    if (keeps && *keeps == 0) return false;
    if (const Ints* axes = attribute<Ints>(node, "axes")) return *axes == Ints{-1};
    const Tensor* axis = node.inputs.size() > 1 ? constant(node.inputs[1]) : nullptr;
    return axis && item(*axis).real() == -1;
  }

  /// Whether the value is what `rest_` starts with, which this then consumes with its separator.
  bool matches(const std::string& name) {
    const std::string_view word = rest_.substr(0, rest_.find_first_of("(,)"));
    rest_.remove_prefix(word.size() + 1);
    if (word == "e") return number(name) && !(epsilon_ = name).empty();
    if (word == "x") return x_.empty() ? !(x_ = name).empty() : x_ == name;
    if (word[0] <= '9') {
      const Tensor* x = number(name);
      return x &&
             std::abs(item(*x).real() - std::strtod(std::string(word).c_str(), nullptr)) < 2e-7;
    }
    const Node* node = producer(name, word);
    if (!node) return false;
    if (word == "ReduceMean") return is_mean_of_last_axis(*node) && all_match({&node->inputs[0]});
    if (!node->attributes.empty()) return false;
    std::vector<const std::string*> inputs;
    for (const std::string& input : node->inputs) inputs.push_back(&input);
    const auto before = std::pair(rest_, x_);
    if (all_match(inputs)) return true;
    std::tie(rest_, x_) = before;
    return (word == "Add" || word == "Mul") && all_match({inputs[1], inputs[0]});
  }

  bool all_match(const std::vector<const std::string*>& inputs) {
    for (const std::string* name : inputs) {
      const bool is_closed = rest_.data()[-1] == ')';
      if (is_closed || !matches(*name)) return false;
    }
    if (rest_.data()[-1] != ')') return false;
    rest_.remove_prefix(rest_.empty() ? 0 : 1);
    return true;
  }

  /// The batch norm moves into the convolution's weights, which do not depend on the input.
  static void fold(Node conv, Node norm, std::vector<Node>& nodes) {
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

  const Graph& graph_;
  /// For each value the position of its node, or the complement of its initializer's.
  std::map<std::string, int64_t> sources_;
  std::string_view rest_, x_, epsilon_;
};

Tensor standardize(Step& s) {
  return layer_norm(s[0], {s[0].shape(-1)}, {}, {}, s.real("epsilon"));
}

Tensor fold_batch_norm(Step& s) {
  const DType dtype = s[0].dtype();
  const Tensor scale = without_half(s[1]) * rsqrt(without_half(s[4]) + s.real("epsilon"));
  s.expect(s[0].ndim() > 2 && scale.shape() == Shape{s[0].shape(0)}, "a scale for each filter");
  s.more = {astype((s.has(5) ? s[5] - s[3] : -s[3]) * scale + s[2], dtype)};
  return astype(s[0] * along_axis(scale, 0, s[0].ndim()), dtype);
}

constexpr Operator kFused[] = {
    {"FoldBatchNorm", "xxxbb|x", kBatchNormAttributes, fold_batch_norm, 2},
    {"Standardize", "x", "epsilon:f!", standardize},
};

}  // namespace

Operators fused_operators() { return kFused; }

void fuse(Graph& graph) {
  Fuser fuser(graph);
  std::vector<Node> nodes;
  for (const Node& node : graph.nodes) fuser.add(node, nodes);
  graph.nodes = std::move(nodes);
  prune(graph);
}

}  // namespace sampan::model
