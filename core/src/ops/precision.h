// How ops keep their digits and their range on the way to a result.
#pragma once

#include <forward_list>

#include "ops/op.h"

namespace sampan {

/// `x` in a float dtype of at least 32 bits, in which a chain of steps neither overflows nor
/// drifts.
inline Tensor widened(const Tensor& x) { return without_half(inexact(x)); }

/// The way back from `widened(x)`, for a `result` of its dtype.
inline Tensor narrowed(const Tensor& result, const Tensor& x) {
  return astype(result, is_inexact(x.dtype()) ? x.dtype() : default_dtype());
}

/// Whether `x` has 16-bit floats that the fused kernels of its back end take as they are.
inline bool takes_halves(const Tensor& x) {
  const GpuBackend* gpu = as_gpu(backend_of(x));
  return gpu != nullptr && gpu->takes(x.dtype());
}

/// A gradient may arrive in float32. This rounds `g` for a kernel that takes it beside such an `x`.
inline Tensor rounded_like(const Tensor& g, const Tensor& x) {
  return takes_halves(x) ? astype(g, x.dtype()) : g;
}

/// The casts around an op that is declared with `widens`. They apply if all of its floats have one
/// 16-bit dtype. As in promotion, 0-D tensors count only if there are no others.
class Widening {
 public:
  template <class... Args>
  explicit Widening(const Args&... args) {
    (notice(args), ...);
  }

  bool applies() const { return dtype_ && is_half(*dtype_); }
  /// Whether the back end multiplies the floats of the call as they are.
  bool takes_halves() const { return gpus != nullptr && takes_halves_; }

  Tensor widen(const Tensor& x) { return without_half(x); }
  Operand widen(const Operand& x);
  Tensors widen(const Tensors& items);
  Values widen(const Values& items);
  template <class T>
  const T& widen(const T& other) {
    return other;
  }

  Tensor narrow(const Tensor& y) const;
  Tensors narrow(const Tensors& items) const;
  Value narrow(const Value& y) const;
  template <class... T>
  std::tuple<T...> narrow(const std::tuple<T...>& items) const {
    return std::apply([&](const T&... item) { return std::tuple(narrow(item)...); }, items);
  }

 private:
  void notice(const Tensor& x);
  void notice(const Operand& x);
  void notice(const Tensors& items);
  template <class T>
  void notice(const T& /*other*/) {}

  std::optional<DType> dtype_;
  bool has_axes_ = false, takes_halves_ = false;
  std::forward_list<Tensor> copies_;  // What operands borrow.
};

/// Calls `op`. With 16-bit floats it runs in float32, and its results are rounded once.
template <class Op, class... Args>
auto call_widened(Op op, const Args&... args) {
  Widening casts(args...);
  return casts.applies() ? casts.narrow(op(casts.widen(args)...)) : op(args...);
}

/// The same for an op that is declared with `multiplies`, which leaves them to tensor cores.
template <class Op, class... Args>
auto call_product(Op op, const Args&... args) {
  if (gpus != nullptr && Widening(args...).takes_halves()) return op(args...);
  return call_widened(op, args...);
}

/// `x` to the power `p`, for an `x` that is not negative. Where it is 0, so is the gradient.
Tensor power(const Tensor& x, double p);

/// Whether an element of the real `y` is infinite or NaN. On a GPU the answer would force a sync,
/// so it is false there.
bool has_overflowed(const Tensor& y);

/// `norm(x)`, where that adds up `p`th powers over `axes`, keeps those axes, and scales as `x`
/// does. Where the powers would overflow or underflow, `x` is scaled first.
Tensor norm_in_range(const Tensor& x, double p, const Axes& axes,
                     const std::function<Tensor(const Tensor&)>& norm);

/// Sums or products of elements of `dtype`, which for integers were computed in int64, in their
/// final dtype. Narrow integers give int64. As in Paddle int32 stays, so its totals must fit.
Tensor as_totals(std::string_view op, const Tensor& totals, DType dtype);

/// `x` in int64 if it is of an integer dtype, so that its sums and products do not wrap around.
inline Tensor for_totals(const Tensor& x) { return is_integer(x) ? astype(x, DType::Int64) : x; }

}  // namespace sampan
