#include "autograd/node.h"

#include <atomic>
#include <utility>

#include "autograd/views.h"
#include "check.h"
#include "sampan/ops.h"

namespace sampan {
namespace {

/// Deleting a node deletes its inputs, and a long chain of those would overflow the stack. So only
/// the outermost call deletes, and the calls that it causes join its list. That is linked through
/// the nodes, since freeing must work when memory has run out.
void destroy(Node* node) {
  thread_local Node* pending = nullptr;
  thread_local bool is_deleting = false;
  node->next_to_delete = std::exchange(pending, node);
  if (std::exchange(is_deleting, true)) return;
  while (pending != nullptr) delete std::exchange(pending, pending->next_to_delete);
  is_deleting = false;
}

}  // namespace

Saved::Saved(const Tensor& x, int output) : version_(0), output_(output) {
  if (!x.defined()) return;
  tensor_ = alias(x, x.layout());
  version_ = x.impl().storage->version;
  copy_before_write(x, tensor_);
  if (output < 0 && tracks(x)) {
    tensor_.impl().history = history_of(x);
    tensor_.impl().stop_gradient = false;
  }
}

Tensor Saved::restore(const std::shared_ptr<Node>& owner) const {
  if (!tensor_.defined()) return tensor_;
  require<RuntimeError>(tensor_.impl().storage->version == version_, "backward", "the gradient of ",
                        owner->name, " needs a tensor of shape ", tensor_.shape(),
                        " that has since been changed in place");
  if (output_ < 0 || !is_grad_enabled()) return tensor_;
  Tensor output = alias(tensor_, tensor_.layout());
  output.impl().history = {owner, output_};
  output.impl().stop_gradient = false;
  return output;
}

std::shared_ptr<Node> Node::make(std::string_view name, std::span<const Tensor> outputs) {
  static std::atomic<uint64_t> made = 0;
  std::shared_ptr<Node> node(new Node, destroy);
  node->name = name;
  node->number = ++made;
  for (const Tensor& output : outputs) {
    output.impl().history = {node, static_cast<int>(node->outputs.size())};
    output.impl().stop_gradient = false;
    node->outputs.push_back({output.shape(), output.dtype(), &backend_of(output)});
  }
  return node;
}

void Node::release() {
  if (is_leaf()) return;
  released = true;
  inputs.clear();
  saved.clear();
  rule = nullptr;
}

Tensor exposed_gradient(const Tensor& g, DType dtype) {
  return cast(g, is_half(dtype) ? dtype : g.dtype());
}

bool tracks(const Tensor& x) { return x.defined() && is_grad_enabled() && !stop_gradient(x); }

const Edge& history_of(const Tensor& x) {
  refresh_history(x);
  TensorImpl& impl = x.impl();
  if (!impl.history.node) {
    const bool stopped = impl.stop_gradient;
    Node::make("leaf", {&x, 1})->outputs[0].is_leaf = true;
    impl.stop_gradient = stopped;
  }
  return impl.history;
}

}  // namespace sampan
