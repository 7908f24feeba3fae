// Views and in-place writes, and the histories that keep their gradients right.
#pragma once

#include <functional>
#include <list>

#include "autograd/record.h"

namespace sampan {

/// A tensor over the storage of `x` that sees writes to `x`, and their gradients. The caller
/// records its gradient.
Tensor share(const Tensor& x, Layout layout);

/// Any view of `x`, with its gradient. `pick` turns a layout of the shape of `x` into that of the
/// view; applied to a dense layout, it also tells where each element of the gradient belongs.
Tensor view_by(std::string_view op, const Tensor& x,
               const std::function<Layout(const Layout&)>& pick);

/// If `x` is a view, a write to its base will first move `saved`, an alias of `x`, to a copy. So
/// `y[0] = y[0] ** 2` has a gradient, as in Paddle.
void copy_before_write(const Tensor& x, const Tensor& saved);

/// Writes `value`, broadcast and cast, into the elements of `x`. Every in-place op ends here.
void overwrite(std::string_view op, const Tensor& x, const Tensor& value);

/// `overwrite` with `x + term`, unseen by autograd, and where it can be in one pass.
void add_in_place(std::string_view op, const Tensor& x, const Tensor& term);

/// Writes the result of an op on `x` back into `x`, whose shape it must have. As in Paddle, `x`
/// takes the dtype of the result.
void store(std::string_view op, const Tensor& x, const Tensor& result);

/// Makes `x` become `result`, whatever its shape and dtype.
void rebind(std::string_view op, const Tensor& x, const Tensor& result);

/// Brings the history of a view up to date with in-place writes to its base.
void refresh_history(const Tensor& x);

/// An argument of an in-place op, safe from the write that will follow: a gradient may need it.
class Preserved {
 public:
  template <class... Args>
  explicit Preserved(const Tensor& target, const Args&... args)
      : target_(target), recorded_((tracks(target) || ... || is_tracked(args))) {}

  Tensor operator()(const Tensor& x);
  Operand operator()(const Operand& x);
  template <class T>
  const T& operator()(const T& other) {
    return other;
  }

 private:
  static bool is_tracked(const Tensor& x) { return tracks(x); }
  static bool is_tracked(const Operand& x) { return x.is_tensor() && tracks(x.tensor()); }
  template <class T>
  static bool is_tracked(const T& /*other*/) {
    return false;
  }

  const Tensor& target_;
  bool recorded_;
  std::list<Tensor> copies_;  // What operands borrow.
};

}  // namespace sampan
