// What a host's cycle collector needs to know of the graph: which of the host's tensors keep which
// of its functions alive.
#include <map>

#include "ops/op.h"

namespace sampan {
namespace {

/// The tensors and nodes that can be reached from some tensors, with the references among them.
class Owners {
 public:
  struct Vertex {
    const TensorImpl* tensor;
    const Node* node;
    /// The references to it that come from nothing in here.
    int64_t outside_references;
    std::vector<size_t> owns, owned_by;
  };

  /// Each item stands for two references: its own, and that of the host's handle.
  explicit Owners(const Values& tensors) {
    for (const Value& x : tensors) {
      roots.push_back(vertex_of(x.tensor()));
      vertices[roots.back()].outside_references -= 2;
    }
    for (size_t i = 0; i < vertices.size(); ++i) follow(i);
  }

  /// Marks all that can be reached along `edges` from a vertex for which `is_start` holds.
  std::vector<bool> reach(const std::function<bool(size_t)>& is_start,
                          std::vector<size_t> Vertex::* edges) const {
    std::vector<bool> reached(vertices.size());
    std::vector<size_t> pending;
    for (size_t i = 0; i < vertices.size(); ++i) {
      if (is_start(i)) pending.push_back(i);
    }
    while (!pending.empty()) {
      const size_t i = pending.back();
      pending.pop_back();
      if (reached[i]) continue;
      reached[i] = true;
      pending.insert(pending.end(), (vertices[i].*edges).begin(), (vertices[i].*edges).end());
    }
    return reached;
  }

  std::vector<Vertex> vertices;
  std::vector<size_t> roots;

 private:
  size_t find_or_add(const void* address, Vertex vertex) {
    const auto [entry, is_new] = positions_.try_emplace(address, vertices.size());
    if (is_new) vertices.push_back(std::move(vertex));
    return entry->second;
  }
  size_t vertex_of(const Tensor& x) {
    return find_or_add(&x.impl(), {&x.impl(), nullptr, x.use_count()});
  }
  size_t vertex_of(const std::shared_ptr<Node>& node) {
    return find_or_add(node.get(), {nullptr, node.get(), node.use_count()});
  }

  void link(size_t owner, size_t owned) {
    vertices[owner].owns.push_back(owned);
    vertices[owned].owned_by.push_back(owner);
    vertices[owned].outside_references -= 1;
  }

  void follow(size_t i) {
    const auto link_tensor = [&](const Tensor& x) {
      if (x.defined()) link(i, vertex_of(x));
    };
    if (const TensorImpl* tensor = vertices[i].tensor) {
      if (tensor->history.node) link(i, vertex_of(tensor->history.node));
      return link_tensor(tensor->base);
    }
    const Node& node = *vertices[i].node;
    for (const Edge& input : node.inputs) link(i, vertex_of(input.node));
    for (const Slot& slot : node.outputs) link_tensor(slot.grad);
    for (const Saved& saved : node.saved) link_tensor(saved.tensor());
  }

  std::map<const void*, size_t> positions_;
};

}  // namespace

/// The number of the node that gets the gradient of `x`, or 0 if it has none yet.
/// @op state internal
int64_t node_number(const Tensor& x) {
  return x.impl().history.node ? static_cast<int64_t>(x.impl().history.node->number) : 0;
}

/// How the list `tensors` keeps the nodes with the numbers `nodes` alive, as pairs of an owner and
/// what it owns. Positions in `tensors` are numbered first, then those in `nodes`, and then all
/// that lies between them. A node that anything else keeps alive is left out.
/// @op state internal
Ints node_owners(const Value& tensors, const Ints& nodes) {
  require<TypeError>(tensors.as<Values>(), "node_owners", "expected a list of tensors, got ",
                     describe(tensors));
  const Owners owners(*tensors.as<Values>());
  const auto& vertices = owners.vertices;
  const int64_t first_node = std::ssize(owners.roots), first_other = first_node + std::ssize(nodes);
  std::map<uint64_t, int64_t> labels;
  for (int64_t i = 0; i < std::ssize(nodes); ++i) labels[nodes[i]] = first_node + i;

  const auto is_listed = [&](size_t i) {
    return vertices[i].node != nullptr && labels.contains(vertices[i].node->number);
  };
  const auto label = [&](size_t i) {
    return is_listed(i) ? labels[vertices[i].node->number] : first_other + static_cast<int64_t>(i);
  };
  const std::vector<bool> is_held = owners.reach(
      [&](size_t i) { return vertices[i].outside_references != 0; }, &Owners::Vertex::owns);
  const std::vector<bool> leads_there = owners.reach(
      [&](size_t i) { return is_listed(i) && !is_held[i]; }, &Owners::Vertex::owned_by);

  Ints pairs;
  const auto add = [&](int64_t owner, size_t owned) {
    if (leads_there[owned]) pairs.insert(pairs.end(), {owner, label(owned)});
  };
  for (int64_t i = 0; i < first_node; ++i) add(i, owners.roots[i]);
  for (size_t i = 0; i < vertices.size(); ++i) {
    for (const size_t owned : vertices[i].owns) add(label(i), owned);
  }
  return pairs;
}

}  // namespace sampan
