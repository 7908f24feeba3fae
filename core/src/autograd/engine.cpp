// The backward pass. It never recurses, so the depth of a graph is limited by memory alone.
#include <algorithm>
#include <map>

#include "distributed/group.h"
#include "ops/op.h"
#include "places/places.h"
#include "sampan/grad_mode.h"

namespace sampan {
namespace {

/// Whether `g` can stay in its 16 bits until a rule needs more. That halves a GPU's traffic.
bool stays_half(const Tensor& g, const Slot& slot) {
  return is_on_gpu(g) && is_half(g.dtype()) && !is_grad_enabled() &&
         (slot.dtype == g.dtype() || slot.dtype == DType::Float32);
}

/// The one place where moving, broadcasting and promotion are undone.
Tensor fit(Tensor g, const Slot& slot) {
  if (!is_at(g, *slot.backend)) g = brought(g, *slot.backend);
  if (g.shape() != slot.shape) {
    const Shape full = common_shape("backward", g.shape(), slot.shape);
    const int64_t added = std::ssize(full) - std::ssize(slot.shape);
    Axes stretched;
    for (int64_t axis = 0; axis < std::ssize(full); ++axis) {
      if (axis < added || full[axis] != slot.shape[axis - added]) stretched.push_back(axis);
    }
    g = broadcast("backward", g, full);
    if (!stretched.empty()) {
      g = stays_half(g, slot) ? reduce("backward", fn::Add(), g, stretched, DType::Float32)
                              : sum(g, stretched);
      g = reshape_exactly(g, slot.shape);
    }
  }
  if (stays_half(g, slot)) return g;
  // A gradient passes through an integer tensor unrounded, on its way to a float one.
  return is_inexact(slot.dtype) ? astype(g, without_half(slot.dtype)) : g;
}

void accumulate(Slot& slot, const Tensor& g, bool is_custom) {
  const NoGrad no_grad;
  const Tensor master = std::exchange(slot.master_grad, {});
  if (!slot.grad.defined()) {
    slot.grad = cast(g, slot.dtype);
    slot.grad.impl().stop_gradient = is_custom;  // As Paddle prints it.
  } else if (is_half(slot.dtype) && slot.grad_version == slot.grad.impl().storage->version) {
    slot.master_grad = read_weights(slot.grad, master.defined() ? master : slot.grad) + g;
    overwrite("backward", slot.grad, slot.master_grad);
  } else {
    add_in_place("backward", slot.grad, stays_half(g, slot) ? g : astype(g, slot.dtype));
  }
  slot.grad_version = slot.grad.impl().storage->version;
}

class Pass {
 public:
  /// Finds the nodes behind `roots`, each of which starts with its seed, or else with ones.
  Pass(std::string_view op, const Tensors& roots, const Tensors& seeds) : op_(op) {
    require(seeds.empty() || seeds.size() == roots.size(), op, "each of the ", roots.size(),
            " outputs needs one gradient, got ", seeds.size());
    for (size_t i = 0; i < roots.size(); ++i) {
      const Tensor& root = roots[i];
      const Tensor seed = seeds.empty() || !seeds[i].defined() ? ones_like(root) : seeds[i];
      require<AssertionError>(
          seed.shape() == root.shape() || (seed.size() == 1 && root.size() == 1), op,
          "a gradient must have the shape of its output, got ", seed.shape(), " for ",
          root.shape());
      if (!stop_gradient(root))
        send(seed.shape() == root.shape() ? seed : reshape_exactly(seed, root.shape()),
             history_of(root));
    }
    for (size_t i = 0; i < order_.size(); ++i) {
      for (const Edge& input : order_[i]->inputs) visit(input.node);
    }
    std::ranges::sort(order_, std::greater(), &Node::number);
  }

  /// Limits the pass to the paths that end at `targets` and avoid `blocked`. No gradient is then
  /// accumulated: those of the targets stay here, for `arrived`.
  void aim_at(const std::vector<Edge>& targets, const std::vector<Edge>& blocked) {
    aimed_ = true;
    blocked_ = blocked;
    for (auto& [node, state] : states_) state.wanted = false;
    for (const Edge& target : targets) {
      if (reaches(target)) states_[target.node.get()].is_target = true;
    }
    for (auto node = order_.rbegin(); node != order_.rend(); ++node) {
      State& state = states_[node->get()];
      state.wanted = state.is_target || std::ranges::count(wanted_inputs(**node), true) > 0;
    }
  }

  void check_not_freed() {
    for (const auto& node : order_) {
      require<SystemError>(!node->released || states_[node.get()].is_target, op_,
                           "the graph behind ", node->name,
                           " was freed by an earlier backward pass; pass ",
                           "retain_graph=True to that one to go through it again");
    }
  }

  void run(bool retain_graph) {
    check_not_freed();
    for (auto& node : order_) {
      State& state = states_[node.get()];
      if (!state.wanted) continue;
      const OnBackend there(*node->outputs[0].backend);
      const std::vector<bool> wanted = wanted_inputs(*node);
      const bool goes_on = std::ranges::count(wanted, true) > 0;
      if (deliver(*node, state.grads, state.is_custom) && goes_on) {
        // Copies, since a hook or a custom rule may run a pass of its own that frees this node.
        const std::vector<Edge> inputs = node->inputs;
        require<SystemError>(!node->released, op_, "the graph was freed during the backward pass");
        if (gpus != nullptr && !node->keeps_halves) {
          for (Tensor& g : state.grads) g = without_half(g);
        }
        const Tensors grads = node->rule(node, state.grads, wanted);
        for (size_t i = 0; i < inputs.size(); ++i) {
          if (!wanted[i] || !grads[i].defined()) continue;
          send(grads[i], inputs[i]);
          states_[inputs[i].node.get()].is_custom = node->is_custom;
        }
      }
      if (!state.is_target) state.grads.clear();
      if (!retain_graph && goes_on) node->release();
    }
    for (const auto& listener : listeners_) listener->finish();
  }

  bool reaches(const Edge& target) const { return states_.contains(target.node.get()); }

  /// The gradient that reached a target, if any did.
  Tensor arrived(const Edge& target) const {
    const auto found = states_.find(target.node.get());
    return found == states_.end() ? Tensor() : found->second.grads[target.output];
  }

 private:
  struct State {
    Tensors grads;
    /// An output whose gradient is a sum that nothing else has seen, and so can grow in place.
    int own_sum = -1;
    bool wanted = true;
    bool is_target = false;
    /// Whether the user's own rule sent the latest gradient.
    bool is_custom = false;
  };

  State& visit(const std::shared_ptr<Node>& node) {
    const auto [entry, is_new] = states_.try_emplace(node.get());
    if (is_new) {
      entry->second.grads.resize(node->outputs.size());
      order_.push_back(node);
    }
    return entry->second;
  }

  void send(const Tensor& g, const Edge& to) {
    const OnBackend there(*slot_of(to).backend);
    State& state = visit(to.node);
    Tensor& total = state.grads[to.output];
    const Slot& slot = slot_of(to);
    const Tensor part = fit(g, slot);
    const bool is_own = state.own_sum == to.output;
    if (!total.defined()) {
      total = part;
    } else if (stays_half(total, slot) || stays_half(part, slot)) {
      // The sum of two is rounded to their tensor's dtype. A longer one would drift in 16 bits.
      const Tensor out =
          is_own && !is_half(total.dtype())
              ? total
              : allocate(op_, slot.shape, is_own ? DType::Float32 : slot.dtype, *slot.backend);
      slot.backend->map(fn::Add(), view_of(out), view_of(total), view_of(part));
      total = out;
      state.own_sum = to.output;
    } else if (is_own && !is_grad_enabled()) {
      add_in_place(op_, total, astype(part, total.dtype()));
    } else {
      total = total + astype(part, total.dtype());
      state.own_sum = to.output;
    }
  }

  std::vector<bool> wanted_inputs(const Node& node) {
    std::vector<bool> wanted;
    for (const Edge& input : node.inputs) {
      wanted.push_back(states_[input.node.get()].wanted &&
                       std::ranges::count(blocked_, input) == 0);
    }
    return wanted;
  }

  /// Shows the finished gradients of a node's outputs to its hooks. Returns whether there are any.
  bool deliver(Node& node, Tensors& grads, bool is_custom) {
    bool any = false;
    for (size_t i = 0; i < grads.size(); ++i) {
      if (!grads[i].defined()) continue;
      any = true;
      Slot& slot = node.outputs[i];
      // The hooks are copied because one may remove itself, and the gradient because one may write
      // to it while another node shares it.
      for (const auto hooks = slot.hooks; const auto& [id, hook] : hooks) {
        const Tensor shown = exposed_gradient(grads[i], slot.dtype), returned = hook(shown);
        const Tensor& changed = returned.defined() ? returned : shown;
        require(changed.shape() == slot.shape, op_, "a hook must keep the gradient's shape ",
                slot.shape, ", got ", changed.shape());
        grads[i] = fit(changed, slot);
      }
      if (aimed_ || (!slot.is_leaf && slot.retained_by.expired())) continue;
      accumulate(slot, grads[i], is_custom);
      if (join_group == nullptr || !slot.listener) continue;
      if (std::ranges::count(listeners_, slot.listener) == 0) listeners_.push_back(slot.listener);
      slot.listener->arrived(slot);
    }
    return any;
  }

  std::string_view op_;
  std::vector<std::shared_ptr<Node>> order_;
  std::map<const Node*, State> states_;
  std::vector<Edge> blocked_;
  std::vector<std::shared_ptr<GradientListener>> listeners_;
  bool aimed_ = false;
};

std::vector<Edge> histories_of(const Tensors& tensors) {
  std::vector<Edge> edges;
  for (const Tensor& x : tensors) edges.push_back(history_of(x));
  return edges;
}

}  // namespace

/// Adds the gradient of `tensors` to the `grad` of every leaf that they depend on.
/// @op state in=autograd name=backward flow=backward
void backward_all(const Tensors& tensors, const OptionalTensors& grad_tensors /* = {} */,
                  bool retain_graph /* = false */) {
  const NoGrad no_grad;
  Pass("backward", tensors, grad_tensors).run(retain_graph);
}

/// Adds the gradient of this tensor to the `grad` of every leaf that it depends on.
/// @op state method internal flow=backward
void backward(const Tensor& x, const Tensor& grad_tensor /* = {} */,
              bool retain_graph /* = false */) {
  backward_all({x}, {grad_tensor}, retain_graph);
}

/// The gradient of `outputs` with respect to each of `inputs`, leaving every `grad` as it is.
/// The graph is kept unless `retain_graph` is false.
/// @op state
OptionalTensors grad(const Tensors& outputs, const Tensors& inputs,
                     const OptionalTensors& grad_outputs /* = {} */,
                     std::optional<bool> retain_graph /* = {} */, bool create_graph /* = false */,
                     bool only_inputs /* = true */, bool allow_unused /* = false */,
                     const Tensors& no_grad_vars /* = {} */) {
  require<AssertionError>(only_inputs, "grad", "only_inputs must be true, as in Paddle");
  const GradMode mode(create_graph);
  const std::vector<Edge> targets = histories_of(inputs);
  Pass pass("grad", outputs, grad_outputs);
  pass.aim_at(targets, histories_of(no_grad_vars));
  pass.check_not_freed();
  for (size_t i = 0; i < inputs.size(); ++i) {
    require(allow_unused || pass.reaches(targets[i]), "grad", "the outputs do not depend on input ",
            i, ", or its stop_gradient is set; pass allow_unused=True to get no gradient for it");
  }
  pass.run(retain_graph.value_or(true));

  Tensors grads;
  for (const Edge& target : targets) {
    Tensor g = pass.arrived(target);
    // It may be a broadcast view, or be shared with another input.
    if (g.defined()) g = exposed_gradient(g, slot_of(target).dtype);
    // A constant gradient still joins the graph, as in Paddle.
    if (g.defined() && create_graph) g.impl().stop_gradient = false;
    grads.push_back(g);
  }
  return grads;
}

}  // namespace sampan
