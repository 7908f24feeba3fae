// What a tensor and a thread know about gradients.
#include <atomic>

#include "ops/op.h"
#include "places/places.h"
#include "sampan/grad_mode.h"

namespace sampan {
namespace {

thread_local bool grad_enabled = true;

}  // namespace

GradMode::GradMode(bool enabled) : previous_(std::exchange(grad_enabled, enabled)) {}

GradMode::~GradMode() { grad_enabled = previous_; }

/// Whether ops record their gradients.
/// @op state
bool is_grad_enabled() { return grad_enabled; }

/// Turns the recording of gradients on or off, and tells whether it was on.
/// @op state internal
bool exchange_grad_enabled(bool enabled) { return std::exchange(grad_enabled, enabled); }

/// Whether gradients stop at this tensor.
/// @op state property
bool stop_gradient(const Tensor& x) {
  refresh_history(x);
  return x.impl().stop_gradient;
}

/// Sets whether gradients stop at this tensor.
/// @op state setter
void set_stop_gradient(const Tensor& x, bool value) {
  if (stop_gradient(x) == value) return;
  x.impl().stop_gradient = value;
  x.impl().base = {};  // The tensor's history no longer follows from that of its base.
}

/// Whether this tensor was not made by a recorded op.
/// @op state property
bool is_leaf(const Tensor& x) {
  refresh_history(x);
  return !x.impl().history.node || x.impl().history.node->is_leaf();
}

/// The name of the recorded op that made this tensor. It is empty for a leaf.
/// @op state internal
std::string grad_fn_name(const Tensor& x) { return is_leaf(x) ? "" : history_of(x).node->name; }

/// The gradient that backward passes have added up, if any.
/// @op state property name=grad flow=source
OptionalTensor get_grad(const Tensor& x) {
  return x.impl().history.node ? slot_of(history_of(x)).grad : Tensor();
}

/// Replaces the gradient with a copy of `value`, or removes it.
/// @op state setter name=set_grad
void set_grad(const Tensor& x, const Tensor& value /* = {} */) {
  const NoGrad no_grad;
  if (!value.defined()) return clear_gradient(x, false);
  require(value.shape() == x.shape(), "grad", "a gradient must have its tensor's shape ", x.shape(),
          ", got ", value.shape());
  Tensor& stored = slot_of(history_of(x)).grad;
  stored = cast(brought(value, backend_of(x)), x.dtype());
  stored.impl().stop_gradient = false;
}

/// Fills the gradient with zeros, or removes it.
/// @op state method internal alias=clear_grad
void clear_gradient(const Tensor& x, bool set_to_zero /* = true */) {
  const NoGrad no_grad;
  const Tensor g = get_grad(x);
  if (!g.defined()) return;
  slot_of(history_of(x)).master_grad = {};
  if (set_to_zero) {
    zero_(g);
  } else {
    slot_of(history_of(x)).grad = {};
  }
}

/// Makes backward passes keep the gradient of this tensor, though it is no leaf.
/// @op state method internal
void retain_grads(const Tensor& x) {
  if (!stop_gradient(x) && !is_leaf(x)) slot_of(history_of(x)).retained_by = x.weak_impl();
}

/// A tensor that shares these elements, and at which gradients stop.
/// @op state method internal flow=elementwise
Tensor detach(const Tensor& x) { return alias(x, x.layout()); }

/// Calls `hook` with this tensor's gradient in each backward pass. Returns the hook's number.
/// @op state internal
int64_t add_hook(const Tensor& x, const Hook& hook) {
  static std::atomic<int64_t> added = 0;
  require<RuntimeError>(!stop_gradient(x), "register_hook",
                        "no gradient reaches a tensor whose stop_gradient is set");
  return slot_of(history_of(x)).hooks.emplace(added++, hook).first->first;
}

/// Removes a hook by its number, and tells whether it was there.
/// @op state internal
bool remove_hook(const Tensor& x, int64_t number) {
  return slot_of(history_of(x)).hooks.erase(number) > 0;
}

}  // namespace sampan
