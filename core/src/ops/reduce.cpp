#include "backend/backend.h"
#include "ops/lanes.h"
#include "ops/smooth.h"

namespace sampan {
namespace {

DType sum_dtype(DType dtype) { return is_inexact(dtype) ? dtype : DType::Int64; }

void check_not_empty(std::string_view op, const Tensor& x, const Axes& axes) {
  for (const int64_t axis : axes) {
    require(x.shape(axis) > 0, op, "axis ", axis, " of the shape ", x.shape(),
            " has no element to choose");
  }
}

Tensor extreme(std::string_view op, const fn::Fold& f, const Tensor& x, const Axes& axis,
               bool keepdim) {
  const Axes axes = reduced_axes(op, x, axis);
  check_not_empty(op, x, axes);
  const Tensor best = reduce(op, f, x, axes, x.dtype());
  return drop_axes(shared_by_ties(op, best, x, axes), axes, keepdim);
}

Tensor composite_arg_extreme(const Tensor& x, bool largest) {
  const Tensor best = largest ? max(x, -1, true) : min(x, -1, true);
  return min(where((x == best) | isnan(x), positions_along(x), x.shape(-1)), -1, true);
}

Tensor arg_extreme(std::string_view op, const Tensor& x, std::optional<int64_t> axis, bool keepdim,
                   DType dtype, bool largest) {
  check_ordered(op, x);
  check_position_dtype(op, dtype);
  const Axes axes = reduced_axes(op, x, axis ? Axes(*axis) : Axes());
  check_not_empty(op, x, axes);
  const Lanes lanes(op, detach(x), axes);
  Shape shape = lanes.elements().shape();
  shape.back() = 1;
  Tensor positions = allocate(op, shape, DType::Int64, backend_of(x));
  if (!backend_of(x).arg_extreme(view_of(positions), view_of(lanes.elements()), largest))
    positions = composite_arg_extreme(lanes.elements(), largest);
  return astype(lanes.reduced(positions, keepdim), dtype);
}

/// For each element, the product of the others along `axes`. Dividing would fail at a zero.
Tensor product_of_others(const Tensor& x, const Axes& axes) {
  const Tensor is_zero = x == 0, safe = where(is_zero, 1, x);
  const Tensor zeros_only = where(is_zero, x, 0);
  const Tensor other_zeros = sum(is_zero, axes, {}, true) - astype(is_zero, DType::Int64);
  // A single other zero stays in the product as itself, so that second derivatives are right.
  const Tensor other_zero = sum(zeros_only, axes, x.dtype(), true) - zeros_only;
  return prod(safe, axes, true) / safe *
         where(other_zeros == 0, 1, where(other_zeros == 1, other_zero, 0));
}

Tensor truth(std::string_view op, const fn::Fold& f, const Tensor& x, const Axes& axis,
             bool keepdim) {
  const Axes axes = reduced_axes(op, x, axis);
  return drop_axes(reduce(op, f, astype(x, DType::Bool), axes, DType::Bool), axes, keepdim);
}

}  // namespace

Axes reduced_axes(std::string_view op, const Tensor& x, const Axes& axes) {
  Axes resolved = resolve_axes(op, axes, x.ndim());
  return axes.empty() || x.ndim() == 0 ? all_axes(x.ndim()) : resolved;
}

Tensor drop_axes(const Tensor& reduced, const Axes& axes, bool keepdim) {
  return keepdim || axes.empty() ? reduced : squeeze(reduced, axes);
}

/// The sum over `axis`, or of all elements. Bools and integers add up in int64.
/// @op method flow=reduction
Tensor sum(const Tensor& x, const Axes& axis /* = {} */, std::optional<DType> dtype /* = {} */,
           bool keepdim /* = false */) {
  const Axes axes = reduced_axes("sum", x, axis);
  const Tensor terms = astype(x, dtype.value_or(x.dtype()));
  const Tensor total = reduce("sum", fn::Add(), terms, axes, dtype.value_or(sum_dtype(x.dtype())));
  // The engine broadcasts the gradient back.
  return drop_axes(record("sum", total).wrt(terms, unchanged), axes, keepdim);
}

/// The mean over `axis`, or of all elements. That of integers is rounded towards zero.
/// @op method flow=reduction
Tensor mean(const Tensor& x, const Axes& axis /* = {} */, bool keepdim /* = false */,
            std::optional<DType> dtype /* = {} */) {
  const Axes axes = reduced_axes("mean", x, axis);
  int64_t terms = 1;
  for (const int64_t reduced : axes) terms *= x.shape(reduced);
  const DType result = dtype.value_or(x.dtype());
  const DType wide = is_inexact(result) ? promote_types(result, DType::Float32) : DType::Float64;
  const Tensor total = sum(x, axes, wide, keepdim);
  if (!has_overflowed(total)) return astype(total / terms, result);
  return astype(sum(astype(x, DType::Float64) / terms, axes, {}, keepdim), result);
}

/// `sum`, with NaN counted as zero.
/// @op method flow=reduction
Tensor nansum(const Tensor& x, const Axes& axis /* = {} */, std::optional<DType> dtype /* = {} */,
              bool keepdim /* = false */) {
  const Tensor numbers =
      is_floating_point(x) ? nan_to_num(x, 0, HUGE_VAL, -HUGE_VAL) : where(isnan(x), false, x);
  return sum(numbers, reduced_axes("nansum", x, axis), dtype, keepdim);
}

/// The mean of the elements that are not NaN, over `axis` or of all.
/// @op method flow=reduction
Tensor nanmean(const Tensor& x, const Axes& axis /* = {} */, bool keepdim /* = false */) {
  const Axes axes = reduced_axes("nanmean", x, axis);
  const Tensor wide = widened(x), terms = sum(!isnan(x), axes, wide.dtype(), true);
  const Tensor total = nansum(wide, axes, {}, true);
  Tensor means = total / terms;
  if (has_overflowed(total))
    means = where(terms == 0, special::kNaN, nansum(wide / maximum(terms, 1), axes, {}, true));
  return narrowed(drop_axes(means, axes, keepdim), x);
}

/// The number of elements that are not zero, over `axis` or of all.
/// @op method flow=reduction
Tensor count_nonzero(const Tensor& x, const Axes& axis /* = {} */, bool keepdim /* = false */) {
  return sum(astype(x, DType::Bool), reduced_axes("count_nonzero", x, axis), {}, keepdim);
}

/// `x` summed down to the shape of `target`, which must broadcast to that of `x`.
/// @op method
Tensor reduce_as(const Tensor& x, const Tensor& target) {
  require(common_shape("reduce_as", x.shape(), target.shape()) == x.shape(), "reduce_as",
          "the shape ", target.shape(), " does not broadcast to ", x.shape());
  const int64_t added = x.ndim() - target.ndim();
  Axes axes;
  for (int64_t axis = 0; axis < x.ndim(); ++axis) {
    if (axis < added || target.shape(axis - added) == 1) axes.push_back(axis);
  }
  if (axes.empty()) return clone(x);
  return reshape_exactly(sum(x, axes), target.shape());
}

/// The product over `axis`, or of all elements.
/// @op method flow=reduction
Tensor prod(const Tensor& x, const Axes& axis /* = {} */, bool keepdim /* = false */,
            std::optional<DType> dtype /* = {} */) {
  const Axes axes = reduced_axes("prod", x, axis);
  const DType result = dtype.value_or(x.dtype());
  // A part of a product leaves the range of float32 sooner than the whole.
  const Tensor factors = for_totals(astype(x, result));
  const DType wide = is_inexact(result) ? promote_types(result, DType::Float64) : factors.dtype();
  const Tensor product = reduce("prod", fn::Multiply(), factors, axes, wide);
  const auto rule = [=](auto& g, auto& factors) {
    return g * product_of_others(astype(factors, wide), axes);
  };
  const Tensor totals =
      drop_axes(record("prod", product).wrt(factors, rule, factors), axes, keepdim);
  return dtype ? astype(totals, result) : as_totals("prod", totals, result);
}

/// The largest element over `axis`, or of all. NaN wins.
/// @op method alias=amax flow=reduction
Tensor max(const Tensor& x, const Axes& axis /* = {} */, bool keepdim /* = false */) {
  return extreme("max", fn::Maximum(), x, axis, keepdim);
}

/// The smallest element over `axis`, or of all. NaN wins.
/// @op method alias=amin flow=reduction
Tensor min(const Tensor& x, const Axes& axis /* = {} */, bool keepdim /* = false */) {
  return extreme("min", fn::Minimum(), x, axis, keepdim);
}

/// The position of the first largest element along `axis`, or in the flattened tensor.
/// @op method flow=reduction
Tensor argmax(const Tensor& x, std::optional<int64_t> axis /* = {} */, bool keepdim /* = false */,
              DType dtype /* = DType::Int64 */) {
  return arg_extreme("argmax", x, axis, keepdim, dtype, true);
}

/// The position of the first smallest element along `axis`, or in the flattened tensor.
/// @op method flow=reduction
Tensor argmin(const Tensor& x, std::optional<int64_t> axis /* = {} */, bool keepdim /* = false */,
              DType dtype /* = DType::Int64 */) {
  return arg_extreme("argmin", x, axis, keepdim, dtype, false);
}

/// Whether every element is true, over `axis` or of all.
/// @op method flow=reduction
Tensor all(const Tensor& x, const Axes& axis /* = {} */, bool keepdim /* = false */) {
  return truth("all", fn::Multiply(), x, axis, keepdim);
}

/// Whether some element is true, over `axis` or of all.
/// @op method flow=reduction
Tensor any(const Tensor& x, const Axes& axis /* = {} */, bool keepdim /* = false */) {
  return truth("any", fn::Add(), x, axis, keepdim);
}

}  // namespace sampan
