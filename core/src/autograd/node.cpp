#include "autograd/node.h"

#include <atomic>
#include <utility>

#include "autograd/views.h"
#include "ops/op.h"
#include "places/places.h"
#include "sampan/grad_mode.h"

namespace sampan {
namespace {

/// Never destroyed with its thread, since by then the host may be gone.
thread_local const Callback* pack_hook = nullptr;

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

Tensor with_history_of(const Tensor& elements, const Tensor& source) {
  Tensor x = alias(elements, elements.layout());
  x.impl().history = source.impl().history;
  x.impl().stop_gradient = source.impl().stop_gradient;
  return x;
}

}  // namespace

/// Has `pack` take each tensor that this thread's ops save for their gradients. It returns a
/// function that gives the tensor back. Without `pack`, ops keep their tensors again.
/// @op state internal
void set_pack_hook(const Callback& pack /* = {} */) {
  delete std::exchange(pack_hook, pack ? new Callback(pack) : nullptr);
}

Saved::Saved(const Tensor& x, int output) : version_(0), output_(output) {
  if (!x.defined()) return;
  tensor_ = alias(x, x.layout());
  version_ = x.impl().storage->version;
  copy_before_write(x, tensor_);
  if (output < 0 && tracks(x)) {
    tensor_.impl().history = history_of(x);
    tensor_.impl().stop_gradient = false;
  }
  if (pack_hook != nullptr) pack();
}

void Saved::pack() {
  const NoGrad no_grad;
  const Callback hook = *pack_hook;  // It may replace itself.
  const Value unpack = hook(Values(1, tensor_));
  require<TypeError>(unpack.as<Callback>() != nullptr, "set_pack_hook",
                     "pack must return a function, got ", describe(unpack));
  unpack_ = *unpack.as<Callback>();
  const Tensor blank = broadcast("pack", zeros({}, tensor_.dtype()), tensor_.shape());
  tensor_ = with_history_of(blank, tensor_);
  version_ = blank.impl().storage->version;
}

Tensor Saved::unpacked() const {
  const Value returned = unpack_({});
  const auto* x = returned.as<Tensor>();
  require(x && x->shape() == tensor_.shape(), "backward",
          "unpack_hook must return a tensor of shape ", tensor_.shape(), ", got ",
          describe(returned));
  return with_history_of(astype(brought(*x, backend_of(tensor_)), tensor_.dtype()), tensor_);
}

Tensor Saved::restore(const std::shared_ptr<Node>& owner) const {
  if (!tensor_.defined()) return tensor_;
  require<RuntimeError>(tensor_.impl().storage->version == version_, "backward", "the gradient of ",
                        owner->name, " needs a tensor of shape ", tensor_.shape(),
                        " that has since been changed in place");
  Tensor x = unpack_ ? unpacked() : tensor_;
  if (output_ < 0 || !is_grad_enabled()) return x;
  Tensor output = alias(x, x.layout());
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
  return cast(g, is_half(dtype) ? dtype : without_half(g.dtype()));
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
