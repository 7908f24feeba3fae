// Copies, casts and plain writes.
#include "backend/cpu/cpu.h"
#include "ops/op.h"
#include "places/places.h"
#include "sampan/grad_mode.h"

namespace sampan {

/// A copy of `x` in another dtype.
/// @op method rebinds flow=elementwise
Tensor cast(const Tensor& x, DType dtype) {
  Tensor out = allocate("cast", x.shape(), dtype, backend_of(x));
  backend_of(x).copy(view_of(out), view_of(x));
  // The engine casts the gradient back.
  return record("cast", out).keeping_halves().wrt(x, unchanged);
}

/// `x` itself if it has the dtype, and otherwise a copy that has.
/// @op method internal flow=elementwise
Tensor astype(const Tensor& x, DType dtype) { return x.dtype() == dtype ? x : cast(x, dtype); }

/// A copy of `x`, through which gradients flow.
/// @op method flow=elementwise
Tensor clone(const Tensor& x) { return cast(x, x.dtype()); }

/// `x` itself if its elements lie in row-major order, and otherwise a copy in which they do.
/// @op method internal flow=elementwise
Tensor contiguous(const Tensor& x) {
  // A host goes on to read the bytes, and that call could not report an error.
  if (is_blank(x)) refuse_blank(x);
  return is_contiguous(x) ? x : clone(x);
}

/// `x` dense in main memory, for a host that is about to read its bytes. An observer sees that
/// read.
/// @op state internal
Tensor readable(const Tensor& x) { return contiguous(brought(x, cpu_backend())); }

/// Sets every element to `value`.
/// @op method internal
Tensor fill_(const Tensor& x, Scalar value) {
  const OnBackend there(backend_of(x));
  // Programs for Paddle 2 clear a gradient, which is a leaf, with `x.grad.zero_()`.
  const GradMode mode(is_grad_enabled() && !(call_dialect() == Dialect::Paddle2 && is_leaf(x)));
  overwrite("fill_", x, constant(value, x.dtype()));
  return x;
}

/// Sets every element to zero.
/// @op method internal
Tensor zero_(const Tensor& x) { return fill_(x, 0); }

/// Replaces the elements with those of `value`, unseen by autograd.
/// @op state method internal
void set_value(const Tensor& x, const Tensor& value) {
  require<AssertionError>(value.shape() == x.shape(), "set_value", "shapes must agree, got ",
                          x.shape(), " and ", value.shape());
  require<AssertionError>(value.dtype() == x.dtype(), "set_value", "dtypes must agree, got ",
                          x.dtype(), " and ", value.dtype());
  const NoGrad no_grad;
  overwrite("set_value", x, value);
}

/// Makes `x` share the elements of `value` in place of its own, unseen by autograd.
/// @op state internal
void set_data(const Tensor& x, const Tensor& value) {
  const NoGrad no_grad;
  // A gradient of the old shape or dtype would no longer fit, so the history goes too.
  if (value.shape() != x.shape() || value.dtype() != x.dtype()) {
    return rebind("data", x, detach(value));
  }
  refresh_history(x);
  x.impl().storage = value.impl().storage;
  x.impl().layout = value.layout();
  x.impl().base = {};
  // The node that made a non-leaf still needs its gradient at the old place.
  if (!x.impl().history.node || !is_leaf(x)) return;
  Slot& slot = slot_of(x.impl().history);
  slot.backend = &backend_of(x);
  if (slot.grad.defined()) set_data(slot.grad, brought(slot.grad, *slot.backend));
}

/// Gives `x` a copy of the elements of `other`, and their shape, unseen by autograd.
/// @op state internal
void copy_from(const Tensor& x, const Tensor& other) {
  require<RuntimeError>(other.dtype() == x.dtype(), "copy_", "dtypes must agree, got ", x.dtype(),
                        " and ", other.dtype());
  if (other.shape() == x.shape()) return set_value(x, other);
  set_data(x, clone(brought(other, backend_of(x))));
}

/// Cuts `x` off from the ops that made it, so that gradients stop there.
/// @op state method internal
Tensor detach_(const Tensor& x) {
  set_stop_gradient(x, true);
  x.impl().history = {};
  x.impl().base = {};
  return x;
}

/// Makes `out` hold `result`, for the `out` argument of any op.
/// @op state internal
void write_out(const Tensor& out, const Tensor& result) {
  if (out.shape() == result.shape() && out.dtype() == result.dtype()) {
    overwrite("out", out, result);
  } else {
    rebind("out", out, clone(result));
  }
}

}  // namespace sampan
