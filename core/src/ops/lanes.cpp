#include "ops/lanes.h"

namespace sampan {

Lanes::Lanes(std::string_view op, const Tensor& x, const Axes& axes)
    : shape_(x.shape()), axes_(reduced_axes(op, x, axes)) {
  Axes last = all_axes(std::ssize(axes_));
  for (int64_t& axis : last) axis += x.ndim() - std::ssize(axes_);
  const Tensor moved = last == axes_ ? x : moveaxis(x, axes_, last);
  elements_ = last.size() == 1 ? moved : flatten(moved, last.empty() ? 0 : last.front());
}

Tensor Lanes::restore(const Tensor& y) const {
  return shape_.empty() ? reshape_exactly(y, {}) : contiguous(moveaxis(y, -1, axes_));
}

Shape Lanes::reduced_shape(bool keepdim) const {
  Shape shape;
  for (int64_t axis = 0; axis < std::ssize(shape_); ++axis) {
    const bool kept = std::ranges::count(axes_, axis) == 0;
    if (kept || keepdim) shape.push_back(kept ? shape_[axis] : 1);
  }
  return shape;
}

void check_ordered(std::string_view op, const Tensor& x) {
  require<TypeError>(!is_complex(x), op, "complex numbers have no order");
}

void check_position_dtype(std::string_view op, DType dtype) {
  require(dtype == DType::Int32 || dtype == DType::Int64, op, "dtype must be int32 or int64, got ",
          dtype);
}

Tensor shared_by_ties(std::string_view op, const Tensor& chosen, const Tensor& x,
                      const Axes& axes) {
  const auto share = [axes](auto& g, auto& x, auto& chosen) {
    const Tensor hits = astype((x == chosen) | (isnan(x) & isnan(chosen)), g.dtype());
    return g * hits / sum(hits, axes, {}, true);
  };
  return record(op, chosen).wrt(x, share, x, chosen);
}

Tensor lane_end(const Tensor& x, Scalar value) {
  Shape shape = x.shape();
  shape.back() = 1;
  return full(shape, value, x.dtype());
}

}  // namespace sampan
