#pragma once

#include "ops/op.h"

namespace sampan {

/// A tensor seen as the scanning and sorting kernels want it: with the axes that an op works along
/// merged into one, which comes last. A 0-D tensor is one lane of one element.
class Lanes {
 public:
  /// No axes means all of them.
  Lanes(std::string_view op, const Tensor& x, const Axes& axes);

  const Tensor& elements() const { return elements_; }
  int64_t length() const { return elements_.shape(-1); }

  /// Moves the last axis of `y`, of any length, back to the one axis that the lanes came from.
  Tensor restore(const Tensor& y) const;
  /// The shape of a result with one element for each lane.
  Shape reduced_shape(bool keepdim) const;
  /// Gives such a result its shape.
  Tensor reduced(const Tensor& y, bool keepdim) const {
    return reshape_exactly(y, reduced_shape(keepdim));
  }

 private:
  Shape shape_;
  Axes axes_;
  Tensor elements_;
};

/// Throws unless the elements of `x` can be ranked.
void check_ordered(std::string_view op, const Tensor& x);

/// Throws unless `dtype` is one in which Paddle gives positions.
void check_position_dtype(std::string_view op, DType dtype);

/// 0, 1, … along the last axis of `x`.
inline Tensor positions_along(const Tensor& x) { return arange(x.shape(-1)); }

/// `x[..., start:stop:step]`.
inline Tensor slice_lanes(const Tensor& x, Slice slice) { return index(x, {Ellipsis(), slice}); }

/// The elements of each lane of `x` at the `places` given for it, from the end if negative.
inline Tensor pick_in_lanes(const Tensor& x, const Tensor& places) {
  return gather_along(x, places, x.ndim() - 1);
}

/// Records that `chosen` was picked from `x` along `axes`, which it keeps with size 1. The elements
/// that equal it share its gradient.
Tensor shared_by_ties(std::string_view op, const Tensor& chosen, const Tensor& x, const Axes& axes);

/// One more element for each lane of `x`, to be joined to it.
Tensor lane_end(const Tensor& x, Scalar value);

}  // namespace sampan
