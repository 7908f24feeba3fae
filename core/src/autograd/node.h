// The autograd graph. A tensor points to the node that made it, and a node to those of its inputs.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "sampan/value.h"
#include "tensor/impl.h"

namespace sampan {

/// A tensor that a gradient will need, as it was when the op ran.
class Saved {
 public:
  /// `output` is the tensor's place among the outputs of the node that saves it, or -1. An output
  /// is kept without its history, which would make the node own itself.
  Saved(const Tensor& x, int output);

  /// Throws if the elements have since been written in place, unless they are a view that the write
  /// has first copied.
  Tensor restore(const std::shared_ptr<Node>& owner) const;

  const Tensor& tensor() const { return tensor_; }

 private:
  /// Hands the elements to the thread's pack hook, and keeps only their shape and history.
  void pack();
  Tensor unpacked() const;

  Tensor tensor_;
  Callback unpack_;
  uint64_t version_;
  int output_;
};

struct Slot;

/// Hears of the gradients of several slots as a backward pass adds to them.
class GradientListener {
 public:
  virtual ~GradientListener() = default;

  virtual void arrived(const Slot& slot) = 0;
  /// At the end of a pass in which any arrived.
  virtual void finish() = 0;
};

/// One output of a node, where its gradient arrives.
struct Slot {
  Shape shape;
  DType dtype;
  Backend* backend;
  /// The gradient adds up in `grad` for a leaf, and for another tensor that has asked for it, as
  /// long as that is alive to read it.
  bool is_leaf = false;
  std::weak_ptr<TensorImpl> retained_by;
  Tensor grad;
  /// While passes add to a 16-bit `grad` with no other write between them, their sum in float32.
  Tensor master_grad;
  /// The version of the storage of `grad` after the last pass.
  uint64_t grad_version = 0;
  std::map<int64_t, Hook> hooks;
  std::shared_ptr<GradientListener> listener;
};

class Node {
 public:
  /// Turns the gradients of the outputs into that of each input for which `wanted` is set. An
  /// undefined gradient stands for zeros, in both directions.
  using Rule = std::function<Tensors(const std::shared_ptr<Node>& self, const Tensors& grads,
                                     const std::vector<bool>& wanted)>;

  /// Makes the node the history of each of `outputs`.
  static std::shared_ptr<Node> make(std::string_view name, std::span<const Tensor> outputs);

  /// Lets go of the inputs and of all that was saved, once a backward pass is through with them.
  void release();

  bool is_leaf() const { return inputs.empty() && !released; }

  std::string name;
  /// Grows with each node, so a node's inputs always have lower numbers than it has.
  uint64_t number = 0;
  std::vector<Edge> inputs;
  std::vector<Slot> outputs;
  /// What the rule needs. It is here, and not in the rule, so that ownership.cpp can follow it.
  std::vector<Saved> saved;
  Rule rule;
  bool released = false;
  /// Whether the rule takes gradients in 16 bits, as they may arrive on a GPU.
  bool keeps_halves = false;
  /// Whether the user wrote the rule.
  bool is_custom = false;
  /// The link in the list of nodes that wait to be deleted.
  Node* next_to_delete = nullptr;
};

inline Slot& slot_of(const Edge& edge) { return edge.node->outputs[edge.output]; }

/// A copy of `g` for a user, who may write to it and expects a 16-bit tensor's gradient in `dtype`.
Tensor exposed_gradient(const Tensor& g, DType dtype);

/// Whether an op on `x` is recorded now. An undefined tensor is never tracked.
bool tracks(const Tensor& x);

/// Where the gradient of `x` goes. This gives a leaf its node.
const Edge& history_of(const Tensor& x);

}  // namespace sampan
